import { z } from 'zod'
import type { FileSummary } from '../core/change.ts'
import { decide } from '../core/decisions/decide.ts'
import type { Facts } from '../core/decisions/facts.ts'
import { verdictSchema } from '../core/evidence-schema.ts'
import { limits } from '../core/limits.ts'
import { isRunnerConfig, isTestFile } from '../runners/test-files.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { gatherFacts } from './gather-facts.ts'
import { line, modelRisk, projectId } from './inputs.ts'
import { maskerFor } from './masking.ts'
import { scopeOf } from './policy-scope.ts'
import { readPolicyText } from './policy.ts'
import { readSituation } from './situation.ts'

const hopedFor: NonNullable<Facts['evidence']> = {
  scope: 'full',
  reportedByAgent: false,
  checks: [],
  verdict: verdictSchema.parse({
    proof: 'passing',
    reasons: [],
    fixed: [],
    regressed: [],
    vanished: [],
    stillFailing: [],
    flaky: [],
    coverage: { changed: 0, run: 0, notRun: [] },
    coarse: false,
    before: null,
    after: null,
  }),
}

const ASSUMPTION = 'This is a preview: it assumes small edits to existing files, and checks that pass.'

function plannedFile(path: string): FileSummary {
  const test = isTestFile(path) || isRunnerConfig(path) ? 'existing' : null
  return { path, kind: 'modified', added: 0, removed: 0, binary: false, test }
}

export const preview = gateUseCase({
  summary: 'Show how a change to these paths, with these commands, would be decided.',
  attempt: 'preview a decision',
  needs: 'read',
  input: z.object({
    projectId,
    paths: z.array(line(4096)).max(limits.filesInChange).default([]),
    commands: z.array(z.string().max(20_000)).max(limits.commandsInChange).default([]),
    modelRisk: modelRisk.nullish(),
    text: z.string().optional().describe('A policy to try in place of the one in force, as YAML or JSON'),
  }),
  async handler({ projectId, paths, commands, modelRisk = null, text }, context) {
    const { mask } = await maskerFor(context)
    const facts: Facts = {
      ...(await gatherFacts({ edits: [], commands: commands.filter((command) => command.trim()) }, mask)),
      files: [...new Set(paths.filter(Boolean))].map(plannedFile),
      engines: [],
      byAgent: false,
      bare: false,
      evidence: hopedFor,
      modelRisk: modelRisk && { ...modelRisk, reason: await mask(modelRisk.reason) },
      local: null,
    }
    const { policyOf } = await readSituation(context.store.db, context.team)
    const { version, policy } = policyOf(await scopeOf(context.store.db, { projectId }))
    const tried = text === undefined ? policy : await readPolicyText(text, context)
    const { guardrails, factors, rationale, ...decision } = decide(facts, { version, policy: tried })
    // Nothing is written or run yet, so what depends on that is left out, never shown as passed.
    const known = guardrails.filter(
      ({ id, passed }) =>
        !passed || !['verification', 'coverage', 'shortcut', 'diff_size', 'secret'].includes(id),
    )
    return {
      ...decision,
      guardrails: known,
      factors: factors.map((factor) =>
        factor.id === 'proof' ? { ...factor, label: 'Not proved yet', detail: 'If the checks pass' } : factor,
      ),
      rationale: [...(decision.mode === 'auto_approved' ? rationale.slice(0, 1) : rationale), ASSUMPTION],
    }
  },
})
