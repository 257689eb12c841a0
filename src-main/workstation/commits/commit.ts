import { delimiter } from 'node:path'
import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import type { Project } from '../../core/project.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
import { unseal } from '../../core/statement/statement.ts'
import { envelopesIn, trailerOf, withoutStatements } from '../../core/statement/trailer.ts'
import { titleFor } from '../../core/title.ts'
import { firstFew } from '../../core/words.ts'
import { folderName, withLock } from '../../platform/lock.ts'
import { draftCommit, makeCommit } from '../../project/commit/make-commit.ts'
import { type CommitPlan, planCommit } from '../../project/commit/plan.ts'
import { indexAfter, refuseDiscarded, refuseIgnored } from '../../project/commit/staged-work.ts'
import type { Repository } from '../../project/commit/stored-versions.ts'
import { contentsOf, firstCommits, topOf } from '../../project/git-trees.ts'
import { gitPosition, gitPrefix, requireRepository } from '../../project/git.ts'
import { readCommits } from '../../project/signed-range/commits.ts'
import { userGit } from '../../project/user-git.ts'
import { refuseMidway } from '../../project/work/base.ts'
import { workPaths } from '../../project/work/paths.ts'
import { missingFromFolder } from '../../project/work/read.ts'
import { userEnvironment } from '../../sandbox/environment.ts'
import { revisionOf } from '../changes/current-edits.ts'
import { locate } from '../changes/locate.ts'
import { writeUnderLease } from '../changes/write.ts'
import { folderPath, someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { checkSettingsOf } from '../projects/check-settings.ts'
import { projectMasker } from '../projects/secrets.ts'
import { terminalOf } from '../projects/terminal.ts'
import { refuseUntrusted } from '../projects/trust.ts'

/** A hook finds what it would under `git commit`, and the same store if it runs Countersign. Keys and tokens stay behind. */
async function environmentForHooks(home: string): Promise<Record<string, string>> {
  const { PATH, COUNTERSIGN_SANDBOX } = process.env
  const environment = await userEnvironment()
  return {
    ...environment,
    PATH: [environment.PATH, PATH].filter(Boolean).join(delimiter),
    COUNTERSIGN_HOME: home,
    ...(COUNTERSIGN_SANDBOX && { COUNTERSIGN_SANDBOX }),
  }
}

/** The title of work that has commits is the subject of one of them, which is no name for another. */
function defaultMessage({ title, reason, work }: Change, { base, head, files, steps }: CommitPlan): string {
  // A project that writes "fix: …" most likely has a hook that insists on it.
  if (steps.length === 0)
    return /^\w+(\(.*\))?!?: /.test(title) ? 'chore: sign the work so far' : `Sign "${title}"`
  if (!work) return `${title}\n\n${reason}`
  const rest = files.filter(({ path }) => steps.some(([step]) => step.path === path)).map(({ edit }) => edit)
  return base === head || rest.length === 0 ? title : titleFor(rest, null)
}

/** Only a commit that was not rebased is known, without reading the files, to be signed still. */
async function refuseSigned({ top }: Repository, { digest }: Change, { base, head, steps }: CommitPlan) {
  if (steps.length > 0) return
  for (const { id, parents, message } of await readCommits(top, base, head)) {
    const signed = envelopesIn(message).map((envelope) => unseal(envelope)?.statement.predicate)
    if (signed.some((each) => each?.change.digest === digest && each.git.parent === parents[0]))
      throw new Refusal('conflict', `This change is already committed and signed, in ${id.slice(0, 10)}.`)
  }
}

async function signPlan(
  { gate }: WorkstationContext,
  { top, prefix }: Repository,
  change: Change,
  plan: CommitPlan,
) {
  const content = await contentsOf(
    top,
    plan.files.flatMap(({ before, after }) => [before, after]),
  )
  const encode = (bytes: Uint8Array | null) => bytes && Buffer.from(bytes).toString('base64')
  return gate('gate.sign', {
    id: change.id,
    digest: change.digest,
    prefix,
    git: { root: (await firstCommits(top, plan.head)).at(-1) ?? null, base: plan.base, parent: plan.head },
    files: plan.files.map(({ edit, before, after, converted }) => ({
      path: edit.path,
      before: encode(content(before)),
      after: encode(content(after)),
      converted,
    })),
  })
}

/** The commit stands even if this fails, so it gives a note and does not throw. */
async function recordAsApplied(
  context: WorkstationContext,
  { path, git }: Project,
  change: Change,
  edits: FileEdit[],
) {
  if (change.status === 'applied') return []
  const terms = {
    kind: 'apply' as const,
    changes: [{ id: change.id, digest: change.digest }],
    policyVersion: change.decision.policyVersion,
    evidence: null,
    branch: git?.branch ?? null,
  }
  return writeUnderLease(context, path, edits, terms, { alreadyThere: true }).then(
    () => [],
    (error: unknown) => [`The change is not recorded as applied. ${messageOf(error)}`],
  )
}

async function commitIn(
  context: WorkstationContext,
  repository: Repository,
  project: Project,
  change: Change,
  message: string | undefined,
) {
  const root = project.path
  const position = await gitPosition(root)
  if (!position)
    throw new Refusal(
      'invalid',
      'This repository has no commit yet. Commit the code that the change builds on first.',
    )
  await refuseMidway(root, { CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' })
  const { edits } = await revisionOf(context, change)
  await refuseIgnored(repository, edits)
  const plan = await planCommit(repository, root, position.commit, edits, change)
  await refuseSigned(repository, change, plan)
  const { paths: pending } = await workPaths(root, plan.head)
  const differing = new Set(await missingFromFolder(root, edits))
  const asProved = new Set(
    edits.filter(({ path }) => !differing.has(path)).map(({ path }) => repository.prefix + path),
  )
  refuseDiscarded(repository, plan, pending, asProved)

  const masker = await projectMasker(context.home, root, await checkSettingsOf(context, project))
  await using terminal = terminalOf(context, project, masker)
  const watch = {
    signal: context.signal,
    shown: context.door === 'cli',
    onOutput: (text: string) => terminal.print(text.replace(/\r?\n/g, '\r\n')),
  }
  const draft = await draftCommit(
    repository,
    plan,
    withoutStatements(message ?? defaultMessage(change, plan)),
    watch,
  )
  const editedByHook = (await missingFromFolder(root, edits)).filter((path) => !differing.has(path))
  // Read again, since the hooks may have taken minutes.
  const index = await indexAfter(repository, plan, (await workPaths(root, plan.head)).paths, asProved)
  const { envelope, signer, identity } = await signPlan(context, repository, change, plan)
  const commit = await makeCommit(repository, plan, draft, trailerOf(envelope), index.moves, watch)

  const subject = draft.message.split('\n')[0]!
  const recording = await recordAsApplied(context, project, change, edits)
  await context.report({
    action: 'commit.made',
    summary: `Committed "${change.title}" as ${commit.slice(0, 10)}`,
    projectId: project.id,
    changeId: change.id,
    data: { commit, base: plan.base, digest: change.digest },
  })
  const hookNote = `${firstFew(editedByHook)} changed in the folder while the hooks ran. The commit holds what was proved.`
  return {
    commit,
    branch: position.branch,
    subject,
    /** The signature covers `base..commit`. */
    base: plan.base,
    /** None when the work was committed already. */
    files: plan.steps.length,
    signer,
    identity,
    notes: [...(editedByHook.length > 0 ? [hookNote] : []), ...index.notes, ...recording],
  }
}

export const commitChange = workstationUseCase({
  summary:
    'Commit an approved change with a signed statement, and leave all other work as it is. Work that is already committed gets an empty commit that signs it.',
  attempt: 'commit a change',
  needs: 'apply',
  input: z.object({
    id: someId,
    digest: someId.optional(),
    path: folderPath.optional(),
    message: z.string().max(100_000).regex(/\S/, 'must not be empty').optional(),
  }),
  async handler({ id, digest, path, message }, context) {
    const change = await context.gate('change.show', { id })
    await context.gate('gate.checkSign', { id: change.id, digest: digest ?? change.digest })
    const { project } = await locate(context, change, path)
    await requireRepository(project.path, 'Run "git init" there, and commit its files first.')
    // Hooks and filters are the folder's own code.
    refuseUntrusted(project)
    const [top, prefix] = await Promise.all([topOf(project.path), gitPrefix(project.path)])
    const repository = { top, prefix, git: userGit(top, await environmentForHooks(context.home)) }
    const work = () => commitIn(context, repository, project, change, message)
    const made = await withLock(context.home, `commit-${folderName(top)}`, work, context.signal)
    return { ...made, change: await context.gate('change.show', { id: change.id }).catch(() => change) }
  },
})
