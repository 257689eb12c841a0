import { z } from 'zod'
import { canonicalJson } from '../core/bytes.ts'
import { defaultPolicy } from '../core/decisions/default-policy.ts'
import { loosenings, pathRuleSchema } from '../core/decisions/policy-rules.ts'
import type { Policy, PolicyVersion } from '../core/decisions/policy.ts'
import { Refusal } from '../core/refusal.ts'
import { maskText } from '../secrets/masking.ts'
import { insertPolicy, policyRecords } from '../store/gate/policies.ts'
import { projectName as nameInChanges } from '../store/gate/read-changes.ts'
import type { Db } from '../store/store.ts'
import { foldersOfProject } from '../store/workstation/folders.ts'
import { gateUseCase, type Context } from '../use-case/use-case.ts'
import { key, line, projectId } from './inputs.ts'
import { projectName, refusePathsOnDisk, scopeOf, scopeToEdit, vouchingForProject } from './policy-scope.ts'
import { reconsiderOpenChanges } from './reconsider.ts'
import { now, record } from './record.ts'
import { builtInPolicy, policyAmong, readSituation, type SavedPolicy } from './situation.ts'

type Scope = string | null

const policyText = () => import('../core/decisions/policy-text.ts')

export const readPolicyText = async (text: string, { team }: Context): Promise<Policy> =>
  (await policyText()).parsePolicy(text, defaultPolicy(team))

const withYaml = async (saved: SavedPolicy): Promise<PolicyVersion> => ({
  ...saved,
  yaml: (await policyText()).policyYaml(saved.policy),
})

/** A team's server has no folders, so it learns a project's name only from that project's first change. */
async function nameOfPolicy(db: Db, scope: Scope): Promise<string> {
  if (scope === null) return 'the default policy'
  const [folder] = await foldersOfProject(db, scope)
  return `the policy of ${folder?.name ?? (await nameInChanges(db, scope)) ?? `project ${scope}`}`
}

/** `edit` gets the policy in force, and gives the next one or null to clear a project's override. */
async function savePolicy(
  { scope, replaces }: { scope: Scope; replaces?: number | undefined },
  note: string,
  context: Context,
  edit: (current: Policy) => Policy | null,
): Promise<PolicyVersion> {
  const saved = await context.write(async (tx) => {
    const inForce = async () => (await readSituation(tx.db, context.team)).policyOf(scope)
    const before = await inForce()
    if (replaces !== undefined && replaces !== before.version)
      throw new Refusal(
        'conflict',
        `The policy became version ${before.version} meanwhile, and stays so. Read it, and save again.`,
      )
    const policy = edit(before.policy)
    await refusePathsOnDisk(tx.db, policy?.pathRules ?? [])
    const ownPolicy = before.projectId === scope ? before.policy : null
    if (canonicalJson(policy) === canonicalJson(ownPolicy)) return before

    const version = await insertPolicy(tx.db, {
      projectId: scope,
      policy,
      actor: context.actor.id,
      at: now(),
      note,
    })
    const after = await inForce()
    const loosened = loosenings(before.policy, after.policy)
    const what = await nameOfPolicy(tx.db, scope)
    const summary = `${policy ? 'Edited' : 'Cleared'} ${what} (version ${version})${loosened.length > 0 ? ', loosening it' : ''}`
    const data = {
      version,
      previousVersion: before.version,
      note,
      cleared: policy === null,
      loosened,
      policy: after.policy,
    }
    await record(tx, 'policy.edited', summary, data, scope)
    await reconsiderOpenChanges(tx, context.team, 'policy', scope ?? undefined)
    return after
  })
  return withYaml(saved)
}

/** Newest first. A cleared override shows the default that then took over; the built-in one ends the default's. */
async function historyOf(scope: Scope, { store, team }: Context): Promise<SavedPolicy[]> {
  const records = await policyRecords(store.db, scope)
  const own = records.flatMap((record, index) => {
    if (record.projectId !== scope) return []
    const policy = record.policy ?? policyAmong(records.slice(0, index), null, team).policy
    return [{ ...record, policy, cleared: record.policy === null }]
  })
  return [...(scope === null ? [builtInPolicy(team)] : []), ...own].toReversed()
}

const text = z.string().describe('The policy, as YAML or JSON')
const note = line(2000).optional()
const replaces = z
  .int()
  .min(0)
  .optional()
  .describe('The version that the caller saw in force. Any other is not replaced')

export const showPolicy = gateUseCase({
  summary: "Show the policy in force: a project's override if it has one, or else the default.",
  attempt: 'show the policy',
  needs: 'read',
  input: z.object({ projectId }),
  handler: async (input, { store, team }) =>
    withYaml((await readSituation(store.db, team)).policyOf(await scopeOf(store.db, input))),
})

export const setPolicy = gateUseCase({
  summary: "Save a new version of the default policy or of a project's, and decide open changes again.",
  attempt: 'edit the policy',
  needs: 'edit_policy',
  input: z.object({ projectId, projectName, text, note, replaces }),
  connected: vouchingForProject,
  async handler({ text, note, replaces, ...project }, context) {
    const scope = await scopeToEdit(context.store.db, project)
    const policy = await readPolicyText(text, context)
    return savePolicy({ scope, replaces }, await maskText(context.home, note), context, () => policy)
  },
})

export const setPathRules = gateUseCase({
  summary: "Replace a policy's path rules, and keep the rest of it.",
  attempt: 'edit the path rules',
  needs: 'edit_policy',
  input: z.object({ projectId, projectName, pathRules: z.array(pathRuleSchema).max(2000) }),
  connected: vouchingForProject,
  async handler({ pathRules, ...project }, context) {
    const scope = await scopeToEdit(context.store.db, project)
    return savePolicy({ scope }, 'Replaced the path rules.', context, (current) => ({
      ...current,
      pathRules,
    }))
  },
})

export const policyHistory = gateUseCase({
  summary: "List the versions of the default policy or of a project's, newest first.",
  attempt: "show the policy's history",
  needs: 'read',
  input: z.object({ projectId }),
  handler: async (input, context) =>
    Promise.all((await historyOf(await scopeOf(context.store.db, input), context)).map(withYaml)),
})

export const rollBackPolicy = gateUseCase({
  summary: 'Save an earlier version of a policy as its newest.',
  attempt: 'roll the policy back',
  needs: 'edit_policy',
  input: z.object({ projectId, version: z.int().min(0), replaces }),
  async handler({ version, replaces, ...project }, context) {
    const scope = await scopeOf(context.store.db, project)
    const earlier = (await historyOf(scope, context)).find((saved) => saved.version === version)
    if (!earlier)
      throw new Refusal('not_found', `This policy has no version ${version}. Pick one from its history.`)
    if (earlier.cleared)
      return savePolicy(
        { scope, replaces },
        `Rolled back to version ${version}, which cleared the override.`,
        context,
        () => null,
      )
    // It may be from before a fault in it was refused.
    const policy = await readPolicyText((await withYaml(earlier)).yaml, context)
    return savePolicy({ scope, replaces }, `Rolled back to version ${version}.`, context, () => policy)
  },
})

export const clearOverride = gateUseCase({
  summary: "Drop a project's own policy, so that the default applies to it.",
  attempt: "clear a project's policy",
  needs: 'edit_policy',
  input: z.object({ projectId: key, replaces }),
  handler: async ({ replaces, ...project }, context) =>
    savePolicy(
      { scope: await scopeOf(context.store.db, project), replaces },
      'Cleared the override.',
      context,
      () => null,
    ),
})
