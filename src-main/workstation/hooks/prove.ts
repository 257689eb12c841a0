import { join } from 'node:path'
import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import type { Project } from '../../core/project.ts'
import { digestOf } from '../../core/revision.ts'
import { exists } from '../../platform/files.ts'
import { differences, topOf } from '../../project/git-trees.ts'
import { gitPosition, gitPrefix } from '../../project/git.ts'
import { hookedFolders } from '../../project/hooks/install.ts'
import { pushedWork } from '../../project/hooks/pushed.ts'
import { gitHooks } from '../../project/hooks/script.ts'
import { userGit } from '../../project/user-git.ts'
import type { Base } from '../../project/work/base.ts'
import { readWork } from '../../project/work/read.ts'
import { userEnvironment } from '../../sandbox/environment.ts'
import { proveInPlace } from '../changes/work.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { setTrust } from '../projects/trust.ts'

const input = z.object({
  path: folderPath.describe('The top of the repository'),
  hook: z.enum(gitHooks),
  indexFile: z
    .string()
    .optional()
    .describe('The index that git is committing, which is often a temporary one'),
  updates: z.string().default('').describe('What git writes to a pre-push hook'),
})

interface Candidate {
  base: Base
  /** The commit or tree that holds the new code. */
  tree: string
  position?: Project['git']
}

const noOldCode = (what: string) => `${what} has no old code to be compared with, so it is not proved.`

async function beingCommitted(top: string, indexFile: string | undefined): Promise<(Candidate | string)[]> {
  const head = await gitPosition(top)
  if (!head) return [noOldCode('A first commit')]
  const git = userGit(top, await userEnvironment())
  const tree = await git(['write-tree'], indexFile ? { env: { GIT_INDEX_FILE: indexFile } } : {})
  return [{ base: { source: 'staged', base: { commit: head.commit, name: 'HEAD' }, notes: [] }, tree }]
}

async function beingPushed(top: string, updates: string): Promise<(Candidate | string)[]> {
  return (await pushedWork(top, updates)).map(({ name, branch, work }) =>
    work
      ? { base: { ...work, notes: [] }, tree: work.commit, position: { commit: work.commit, branch } }
      : noOldCode(`The first push of ${name}`),
  )
}

async function proveIn(context: WorkstationContext, folder: string, { base, tree, position }: Candidate) {
  const [prefix, changed] = await Promise.all([
    gitPrefix(folder),
    differences(folder, base.base.commit, tree),
  ])
  if (!changed.keys().some((path) => path.startsWith(prefix))) return null
  const opened = await openProject(context, folder)
  // Installing the hook was the consent, and it serves every worktree of the clone.
  const project = opened.trusted === null ? await setTrust(context, opened, true) : opened
  const work = await readWork(project.path, base, tree)
  if (work.edits.length === 0) return null
  const digest = digestOf({ edits: work.edits, commands: [], barePatch: null })
  const applied = await context.gate('change.list', { projectId: project.id, status: 'applied' })
  return (
    applied.find((change) => change.digest === digest && change.evidence) ??
    proveInPlace(
      context,
      { ...project, git: position ?? project.git },
      { ...base, ...work, notes: work.omitted },
    )
  )
}

export const proveForHook = workstationUseCase({
  summary: 'Prove what git is about to commit or push, in each project that the hook is installed for.',
  attempt: 'prove work',
  needs: 'run',
  withheld: true,
  input,
  async handler({ path, hook, indexFile, updates }, context) {
    const top = await topOf(path)
    const found = await (hook === 'pre-commit' ? beingCommitted(top, indexFile) : beingPushed(top, updates))
    const notes = found.filter((each) => typeof each === 'string')
    const changes: Change[] = []
    for (const within of await hookedFolders(top, hook)) {
      if (!(await exists(join(top, within)))) {
        notes.push(`The folder ${within} is not checked out, so nothing in it is proved.`)
        continue
      }
      for (const candidate of found.filter((each) => typeof each !== 'string')) {
        const change = await proveIn(context, join(top, within), candidate)
        if (change) changes.push(change)
      }
    }
    return { changes, notes }
  },
})
