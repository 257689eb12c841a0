import type { CommittedFile, History } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { askGit, recordsOf, runGit, withoutFilters } from '../project/run-git.ts'

const MOST_COMMITS = 15
const LINE = '%h %as %an: %s'
const LOG = ['--literal-pathspecs', 'log', '--no-show-signature', '--no-color', '--no-patch']

async function filesOf(root: string, commit: string): Promise<CommittedFile[]> {
  const parent = await askGit(root, ['rev-parse', '--verify', '--quiet', `${commit}^`])
  const sides = parent ? [parent, commit] : ['--root', '--no-commit-id', commit]
  const records = recordsOf(await runGit(root, ['diff-tree', '-r', '-z', '--relative', ...sides]))
  const blob = (mode = '', id = '') =>
    mode.startsWith('100') ? runGit(root, ['cat-file', 'blob', id]) : null
  return records.flatMap((record, index) => {
    if (index % 2 === 1) return []
    const [baseMode, mode, baseId, id] = record.slice(1).split(' ')
    const read = async () => ({ base: await blob(baseMode, baseId), next: await blob(mode, id) })
    return [{ path: records[index + 1] ?? '', read }]
  })
}

export function historyOf(root: string): History {
  async function commitAt(name: string): Promise<string> {
    const found = await askGit(root, ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`])
    if (found && /^[0-9a-f]+$/.test(found)) return found
    const problem =
      name === 'HEAD' ? 'This project has no git history.' : 'There is no such commit. Take one from the log.'
    throw new Refusal('not_found', problem)
  }
  const lines = async (args: string[], input?: string | Uint8Array) =>
    (await runGit(root, args, input)).toString().split('\n').filter(Boolean)

  return {
    log: async (path = '.') =>
      lines([...LOG, `-${MOST_COMMITS}`, `--format=${LINE}`, await commitAt('HEAD'), '--', path]),

    async blame(path, content) {
      await commitAt('HEAD')
      const flags = ['--porcelain', '--no-textconv', '--contents=-']
      const blamed = await lines([...(await withoutFilters(root)), 'blame', ...flags, '--', path], content)
      const ids = blamed.flatMap((line) => /^([0-9a-f]{40,}) \d/.exec(line)?.[1] ?? [])
      const commits = [...new Set(ids)].filter((id) => !/^0+$/.test(id))
      const described = await lines(
        [...LOG, '--no-walk', '--stdin', `--format=%H ${LINE}`],
        commits.join('\n'),
      )
      const byId = new Map(described.map((line) => [line.split(' ')[0], line.replace(/^\w+ /, '')]))
      return ids.map((id) => byId.get(id) ?? null)
    },

    async show(name) {
      const commit = await commitAt(name)
      const description = (await lines([...LOG, '-1', `--format=${LINE}%n%b`, commit, '--'])).join('\n')
      return { description, files: await filesOf(root, commit) }
    },
  }
}
