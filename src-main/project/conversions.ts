// What git holds and shows is not always what is in the folder. No program that its config names is run here.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, posix } from 'node:path'
import { hasCrlf, withLineEnds } from '../core/edits/byte-lines.ts'
import { Refusal } from '../core/refusal.ts'
import { lfsContent } from './lfs.ts'
import { askGit, recordsOf, runGit } from './run-git.ts'

const ATTRIBUTES = ['filter', 'diff', 'text', 'eol', 'ident', 'working-tree-encoding'] as const
type Attributes = Partial<Record<(typeof ATTRIBUTES)[number], string>>

/** Another version of some .gitattributes files. null is a deleted one. */
export type AttributeFiles = [path: string, bytes: Uint8Array | null][]

export const isAttributeFile = (path: string): boolean => posix.basename(path) === '.gitattributes'

async function checkAttributes(root: string, paths: string[], files: AttributeFiles): Promise<Buffer> {
  const args = ['check-attr', '-z', '--stdin', ...ATTRIBUTES]
  const asked = paths.map((path) => `${path}\0`).join('')
  if (files.length === 0) return runGit(root, args, asked)
  // In a work tree that holds only these files, git reads the others from the index.
  const [gitFolder, prefix = ''] = (await runGit(root, ['rev-parse', '--absolute-git-dir', '--show-prefix']))
    .toString()
    .split('\n')
  const tree = await mkdtemp(join(tmpdir(), 'countersign-attributes-'))
  try {
    for (const [path, bytes] of files) {
      await mkdir(dirname(join(tree, prefix, path)), { recursive: true })
      await writeFile(join(tree, prefix, path), bytes ?? '')
    }
    return await runGit(join(tree, prefix), [`--git-dir=${gitFolder}`, `--work-tree=${tree}`, ...args], asked)
  } finally {
    await rm(tree, { recursive: true, force: true })
  }
}

/** How the repository around `root` converts `paths`, with `files` in place of the folder's own attributes. */
export async function conversionsFor(root: string, paths: string[], files: AttributeFiles = []) {
  const [records, settings, autocrlf] = await Promise.all([
    checkAttributes(root, paths, files).then(recordsOf),
    runGit(root, ['config', '--null', '--list']).then(recordsOf),
    askGit(root, ['config', '--type=bool-or-str', 'core.autocrlf']),
  ])
  const config = new Map(settings.map((setting) => setting.split('\n', 2) as [string, string]))
  const attributes = new Map<string, Attributes>()
  for (let at = 0; at < records.length; at += 3) {
    const [path, name, value] = records.slice(at, at + 3) as [string, string, string]
    if (value !== 'unspecified') attributes.set(path, { ...attributes.get(path), [name]: value })
  }
  const of = (path: string): Attributes => attributes.get(path) ?? {}

  function refuseFilter(path: string): void {
    const { filter } = of(path)
    const smudge = config.get(`filter.${filter}.process`) || config.get(`filter.${filter}.smudge`)
    if (filter === 'lfs' || !smudge || smudge === 'cat') return
    throw new Refusal(
      'invalid',
      `git keeps ${path} through the filter "${filter}", which Countersign does not run. Leave that file out, or send its edit as a plain diff -u.`,
    )
  }

  function wantsCrlf(path: string, inFolder: Uint8Array | null): boolean {
    const { text, eol } = of(path)
    if (text === 'unset') return false
    // Where git converts line ends, either kind in the folder is the same file to it.
    if (inFolder)
      return Boolean(text || eol || autocrlf === 'true' || autocrlf === 'input') && hasCrlf(inFolder)
    if (eol || autocrlf === 'true' || autocrlf === 'input') return eol ? eol === 'crlf' : autocrlf === 'true'
    const native = process.platform === 'win32' ? 'crlf' : 'lf'
    return Boolean(text) && (config.get('core.eol') ?? native).replace('native', native) === 'crlf'
  }

  return {
    attributesOf: of,
    config,
    refuseFilter,
    /** `stored` as git would write it where the file is now `inFolder`, but for keywords and encodings. */
    checkedOut: async (
      path: string,
      stored: Uint8Array,
      inFolder: Uint8Array | null,
    ): Promise<Uint8Array> => {
      refuseFilter(path)
      if (of(path).filter === 'lfs') return lfsContent(root, path, stored, inFolder)
      return wantsCrlf(path, inFolder) && !hasCrlf(stored) ? withLineEnds(stored, '\r\n')! : stored
    },
  }
}
