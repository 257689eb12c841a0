// `pip install .` puts a copy of the project's packages in the virtualenv, and tests import that copy.
import { globSync } from 'node:fs'
import { posix } from 'node:path'
import { fileURLToPath } from 'node:url'
import { pathInside } from '../platform/files.ts'
import { foldersAbove } from '../project/paths.ts'
import { childPath, entriesOf, textAt } from './disk.ts'
import type { Inventory } from './inventory.ts'
import type { Layout } from './layout.ts'

/** What a build adds to a package, and its source lacks. */
const BUILT = '**/{*.so,*.pyd,*.dylib,*.dll,_version.py}'

/** Where in the project a distribution was installed from, as a copy. null for any other. */
function originOf(top: string, distInfo: string): string | null {
  const record = textAt(`${distInfo}/direct_url.json`)
  const url = /"url":\s*"(file:\/\/\/[^"]*)"/.exec(record)?.[1]
  if (!url || /"editable":\s*true/.test(record)) return null
  return pathInside(top, fileURLToPath(url))?.replace(/(^|\/)([^/]+\/)?[^/]+\.(whl|tar\.gz)$/, '') ?? null
}

function copiesIn(top: string, site: string, own: ReadonlySet<string>): [string, string][] {
  const names = entriesOf(`${top}/${site}`).map(({ name }) => name)
  // Whatever it was installed from, a package with the name of one in `src` is the project's.
  const src = childPath(site.replace(/\/?[^/]+\/(lib\/[^/]+|Lib)\/site-packages$/, ''), 'src')
  const copies = names
    .filter((name) => own.has(`${src}/${name}/__init__.py`) && !own.has(`${src}/__init__.py`))
    .map((name): [string, string] => [`${site}/${name}`, `${src}/${name}`])

  for (const distInfo of names.filter((name) => name.endsWith('.dist-info'))) {
    const origin = originOf(top, `${top}/${site}/${distInfo}`)
    if (origin === null) continue
    const files = textAt(`${top}/${site}/${distInfo}/RECORD`).match(/^[^,\n]+/gm) ?? []
    const recorded = new Set(files.flatMap((file) => [file, ...foldersAbove(file)]))
    const sources = [...own].filter((path) => origin === '' || path.startsWith(`${origin}/`))
    sources.sort((a, b) => a.split('/').length - b.split('/').length)
    // A namespace's folder may also hold the packages of other distributions.
    const isWhollyOwn = (path: string) =>
      entriesOf(`${top}/${site}/${path}`).every(
        ({ name }) => name === '__pycache__' || recorded.has(`${path}/${name}`),
      )
    const found = new Set<string>()
    for (const file of files.filter((path) => path.endsWith('.py') && !path.startsWith('..'))) {
      const installed = foldersAbove(file).find((folder) => found.has(folder) || isWhollyOwn(folder)) ?? file
      const source = !found.has(installed) && sources.find((path) => `/${path}`.endsWith(`/${file}`))
      if (!source) continue
      found.add(installed)
      copies.push([`${site}/${installed}`, source.slice(0, -file.length) + installed])
    }
  }
  return copies
}

/** The project's own modules and packages in its virtualenvs, each with the path of its source. */
export function installedCopies(top: string, { linkedFolders, ownFiles }: Inventory): Map<string, string> {
  const sites = linkedFolders
    .filter((folder) => !folder.endsWith('node_modules'))
    .flatMap((folder) =>
      globSync('{lib/*,Lib}/site-packages', { cwd: `${top}/${folder}` }).map(
        (site) => `${folder}/${site.replaceAll('\\', '/')}`,
      ),
    )
  return new Map(sites.flatMap((site) => copiesIn(top, site, ownFiles)))
}

/** Puts an installed package's compiled modules beside its source, which now stands in for it. */
export function linkBuiltFiles(top: string, layout: Layout, installed: string, source: string): void {
  if (layout.get(source)?.kind !== 'folder') return
  for (const file of globSync(BUILT, { cwd: `${top}/${installed}` })) {
    const path = `${source}/${file.replaceAll('\\', '/')}`
    if (!layout.has(path) && layout.has(posix.dirname(path)))
      layout.set(path, { kind: 'link', target: `${top}/${installed}/${file}`, identity: file })
  }
}
