// The steps of `git commit`, taken one by one: the hooks must have had their say before anything is signed.
import { randomUUID } from 'node:crypto'
import { readFile, rm, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { Refusal } from '../../core/refusal.ts'
import { firstFew } from '../../core/words.ts'
import type { Side } from '../git-checkout.ts'
import { differences } from '../git-trees.ts'
import { HANDLED } from '../hooks/script.ts'
import { GitFailure } from '../user-git.ts'
import type { CommitPlan } from './plan.ts'
import { writeEntries } from './staged-work.ts'
import type { Repository } from './stored-versions.ts'

const FIRST_GIT_WITH_HOOK_RUN = '2.36'
const LINES_QUOTED = 12

export interface Watch {
  signal: AbortSignal
  onOutput: (text: string) => void
  /** The user sees that output, so a refusal need not quote it. */
  shown: boolean
}

export interface Draft {
  tree: string
  message: string
  author: Record<string, string>
}

const gitPath = async ({ git, top }: Repository, name: string) =>
  resolve(top, await git(['rev-parse', '--git-path', name]))

/** As git hands it to hooks. Fails, in git's own words, for a user with no identity. */
async function authorVariables({ git }: Repository): Promise<Record<string, string>> {
  const [, name = '', email = '', date = ''] =
    /^(.*) <(.*)> (.*)$/.exec(await git(['var', 'GIT_AUTHOR_IDENT'])) ?? []
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` }
}

async function requireHookRun({ git }: Repository): Promise<void> {
  const version = /\d[\d.]*/.exec(await git(['version']))?.[0] ?? ''
  if (version.localeCompare(FIRST_GIT_WITH_HOOK_RUN, 'en', { numeric: true }) < 0)
    throw new Refusal(
      'unavailable',
      `Committing needs git ${FIRST_GIT_WITH_HOOK_RUN} or later, and this is ${version}.`,
    )
}

const runHook = (
  { git }: Repository,
  watch: Watch,
  env: Record<string, string>,
  name: string,
  ...args: string[]
) =>
  git(['hook', 'run', '--ignore-missing', name, '--', ...args], {
    ...watch,
    env: { ...env, GIT_EDITOR: ':', [HANDLED]: 'pre-commit' },
  })

/** Builds the tree in an index of its own, and runs the user's hooks on it. Refuses if they fail or alter it. */
export async function draftCommit(
  repository: Repository,
  plan: CommitPlan,
  message: string,
  watch: Watch,
): Promise<Draft> {
  const { git, top } = repository
  await requireHookRun(repository)
  const author = await authorVariables(repository)
  const messageFile = await gitPath(repository, 'COMMIT_EDITMSG')
  const index = { GIT_INDEX_FILE: await gitPath(repository, `countersign-index-${randomUUID()}`) }
  const hook = (name: string, ...args: string[]) =>
    runHook(repository, watch, { ...author, ...index }, name, ...args).catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error
      const said = watch.shown ? '' : error.said.split('\n').slice(-LINES_QUOTED).join('\n')
      throw new Refusal(
        'conflict',
        `The ${name} hook failed, so nothing was committed or signed.\n${said}`.trim(),
      )
    })
  try {
    // Made from the real index, it keeps what git knows of each file's state and of a sparse checkout.
    await git(['read-tree', '--reset', '-i', `--index-output=${index.GIT_INDEX_FILE}`, plan.head])
    await writeEntries(
      repository,
      plan.steps.map(([, to]) => to),
      plan.head,
      index,
    )
    await git(['update-index', '-q', '--refresh'], { env: index })
    const tree = await git(['write-tree'], { env: index })
    await hook('pre-commit')
    await writeFile(messageFile, `${await git(['stripspace'], { input: message })}\n`)
    await hook('prepare-commit-msg', messageFile, 'message')
    await hook('commit-msg', messageFile)
    const altered = [...(await differences(top, tree, await git(['write-tree'], { env: index }))).keys()]
    if (altered.length > 0)
      throw new Refusal(
        'conflict',
        `A git hook altered ${firstFew(altered)}, so nothing was committed or signed. What it wrote in the folder is still there: prove that, and commit again.`,
      )
    const final = await git(['stripspace'], { input: await readFile(messageFile) })
    if (!final)
      throw new Refusal('invalid', "A git hook left the commit's message empty, so nothing was committed.")
    return { tree, message: final, author }
  } finally {
    await rm(index.GIT_INDEX_FILE, { force: true })
  }
}

/** Writes the commit, and moves the branch and the index to it: both or neither. */
export async function makeCommit(
  repository: Repository,
  { head }: CommitPlan,
  { tree, message, author }: Draft,
  trailer: string,
  indexMoves: [now: Side, next: Side][],
  watch: Watch,
): Promise<string> {
  const { git } = repository
  // git joins the trailers that are there, or starts a paragraph. The statement is too long for an argument.
  const hasTrailers = await git(['interpret-trailers', '--parse', '--no-divider'], { input: `${message}\n` })
  const text = `${message}\n${hasTrailers ? '' : '\n'}${trailer}\n`
  const signs = (await git(['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true'
  const commit = await git(['commit-tree', ...(signs ? ['-S'] : []), '-p', head, tree], {
    input: text,
    env: author,
    signal: watch.signal,
  })
  await writeEntries(
    repository,
    indexMoves.map(([, next]) => next),
    head,
  )
  try {
    await git(['update-ref', '-m', `commit: ${message.split('\n')[0]}`, 'HEAD', commit, head])
  } catch (error) {
    await writeEntries(
      repository,
      indexMoves.map(([now]) => now),
      head,
    )
    throw error
  }
  // As for git itself, nothing that fails from here on takes the commit back.
  await git(['update-index', '-q', '--refresh']).catch(() => undefined)
  await runHook(repository, watch, author, 'post-commit').catch(() => undefined)
  return commit
}
