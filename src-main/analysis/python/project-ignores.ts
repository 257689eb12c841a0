// What a project has told its own ruff to pass over. The files are read as data, and nothing is run.
import { stat } from 'node:fs/promises'
import { dirname, join, posix, relative, resolve, sep } from 'node:path'
import picomatch from 'picomatch'
import { z } from 'zod'
import type { Finding } from '../../core/finding.ts'
import { exists } from '../../platform/files.ts'
import { readToml } from '../../runners/toml.ts'

const list = z.array(z.string()).optional().catch(undefined)
const byFile = z.record(z.string(), list).optional().catch(undefined)
const optionsSchema = z.object({
  extend: z.string().optional().catch(undefined),
  builtins: list,
  exclude: list,
  'extend-exclude': list,
  select: list,
  'extend-select': list,
  ignore: list,
  'extend-ignore': list,
  'per-file-ignores': byFile,
  'extend-per-file-ignores': byFile,
})

/** One settings file. Its patterns are from `folder`. */
type Settings = z.infer<typeof optionsSchema> & { folder: string }

const MOST_EXTENDED = 10

/** The file's settings, then those that it extends. Lint options may stand at the top or under `lint`. */
async function readSettings(file: string, folder: string, depth = 0): Promise<Settings[]> {
  if (!(await stat(file).catch(() => null))?.isFile()) return []
  const toml = await readToml(file)
  const keys = file.endsWith('pyproject.toml') ? ['tool', 'ruff'] : []
  if (keys.length > 0 && !toml.table(...keys)) return []
  const [top, lint] = [keys, [...keys, 'lint']].map((at) => optionsSchema.parse(toml.table(...at) ?? {}))
  const exclude = [...(top?.exclude ?? []), ...(lint?.exclude ?? [])]
  const own = { ...top, ...lint, exclude, folder }
  if (!own.extend || depth === MOST_EXTENDED) return [own]
  return [own, ...(await readSettings(resolve(dirname(file), own.extend), folder, depth + 1))]
}

/** As ruff does, takes the nearest settings, which may be above the project in its repository. */
function settingsFinder(): (folder: string) => Promise<Settings[]> {
  const known = new Map<string, Promise<Settings[]>>()
  async function search(folder: string): Promise<Settings[]> {
    for (const name of ['.ruff.toml', 'ruff.toml', 'pyproject.toml']) {
      const settings = await readSettings(join(folder, name), folder)
      if (settings.length > 0) return settings
    }
    return dirname(folder) === folder || (await exists(join(folder, '.git'))) ? [] : find(dirname(folder))
  }
  function find(folder: string) {
    if (!known.has(folder)) known.set(folder, search(folder))
    return known.get(folder)!
  }
  return find
}

/** How closely the selectors name the code, or -1 if none does. `F` takes in F821, but not FURB101. */
function closeness(code: string, selectors: (string[] | undefined)[]): number {
  const names = (selector: string) =>
    code.startsWith(selector) && (selector === 'PL' || /\d/.test(code.slice(0, selector.length + 1)))
  const all = selectors.flatMap((some) => some ?? [])
  return Math.max(
    -1,
    ...all.map((selector) => (selector === 'ALL' ? 0 : names(selector) ? selector.length : -1)),
  )
}

/** In ruff's patterns, `*` also crosses folders. */
function matches(pattern: string, path: string): boolean {
  const glob = pattern.replace(/^\.\/|\/$/g, '')
  const isMatch = (name: string) =>
    glob !== '' && picomatch.isMatch(name, glob, { dot: true, bash: true, nonegate: true })
  return isMatch(path) || isMatch(posix.basename(path))
}

function isIgnored({ rule, message }: Finding, file: string, chain: Settings[]): boolean {
  const code = rule.replace('ruff/', '')
  const name = rule === 'ruff/F821' && /`(.+?)`/.exec(message)?.[1]
  const mention = chain
    .map((each) => ({
      selected: closeness(code, [each.select, each['extend-select']]),
      ignored: closeness(code, [each.ignore, each['extend-ignore']]),
    }))
    .find(({ selected, ignored }) => Math.max(selected, ignored) >= 0)
  if (mention && mention.ignored >= mention.selected && rule !== 'syntax-error') return true
  return chain.some(({ folder, ...settings }) => {
    const path = relative(folder, file).replaceAll(sep, '/')
    const withFolders = path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'))
    const excluded = [...(settings.exclude ?? []), ...(settings['extend-exclude'] ?? [])]
    const perFile = [settings['per-file-ignores'], settings['extend-per-file-ignores']]
      .flatMap((table) => Object.entries(table ?? {}))
      .filter(([pattern]) => matches(pattern.replace(/^!/, ''), path) !== pattern.startsWith('!'))
    return (
      (name && settings.builtins?.includes(name)) ||
      excluded.some((pattern) => withFolders.some((each) => matches(pattern, each))) ||
      closeness(
        code,
        perFile.map(([, codes]) => codes),
      ) >= 0
    )
  })
}

/** A rule that the project merely did not select still counts: only what it turned off by name is dropped. */
export async function withoutRuffIgnores(root: string, findings: Finding[]): Promise<Finding[]> {
  const settingsFor = settingsFinder()
  const kept: Finding[] = []
  for (const finding of findings) {
    const file = join(root, finding.path)
    if (finding.source !== 'ruff' || !isIgnored(finding, file, await settingsFor(dirname(file))))
      kept.push(finding)
  }
  return kept
}
