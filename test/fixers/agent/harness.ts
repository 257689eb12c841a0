// The agent on a real workspace with the real test runner, talking to a scripted server.
import { onTestFinished } from 'vitest'
import { textOf } from '../../../src-main/core/bytes.ts'
import type { CheckResult } from '../../../src-main/core/check.ts'
import { stepBetween } from '../../../src-main/core/edits/edit-stack.ts'
import type { Finding } from '../../../src-main/core/finding.ts'
import type { Budget } from '../../../src-main/core/model.ts'
import type { Draft, EditSession } from '../../../src-main/core/ports.ts'
import type { FileEdit } from '../../../src-main/core/revision.ts'
import type { Activity } from '../../../src-main/core/run.ts'
import type {
  AgentEvent,
  AgentOptions,
  Endpoint,
  ReviewInput,
  WorkInput,
} from '../../../src-main/fixers/agent/api.ts'
import { defaultBudget } from '../../../src-main/fixers/agent/budget.ts'
import { createAgent } from '../../../src-main/fixers/agent/create-agent.ts'
import { scanProject } from '../../../src-main/project/scan.ts'
import { judge } from '../../../src-main/proof/verdict.ts'
import { detectChecks } from '../../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../../src-main/runners/runner.ts'
import { createMasker } from '../../../src-main/secrets/masker.ts'
import { acquireWorkspace } from '../../../src-main/workspace/workspaces.ts'
import { tempFolder } from '../../support/folders.ts'
import { call, type ChatRequest, type Script, startModelServer } from '../../support/model-server.ts'

type Files = Record<string, string | Uint8Array>

/** `add` is wrong, so one of its two tests fails. */
export const calculator = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'src/math.js':
    'export function add(a, b) {\n  return a - b\n}\n\nexport function twice(a) {\n  return a * 2\n}\n',
  'test/math.test.js': `import assert from 'node:assert/strict'
import test from 'node:test'
import { add, twice } from '../src/math.js'
test('adds two numbers', () => assert.equal(add(2, 3), 5))
test('doubles a number', () => assert.equal(twice(4), 8))
`,
}

export const edit = (path: string, old: string, replacement: string, more = {}) =>
  call('edit_file', { path, old, new: replacement, ...more })

export const lastMessage = (request: ChatRequest | undefined) => request?.messages.at(-1)?.content ?? ''

export async function modelServer(...args: Parameters<typeof startModelServer>) {
  const server = await startModelServer(...args)
  onTestFinished(() => server.close())
  return server
}

export const endpointAt = (baseUrl: string, more: Partial<Endpoint> = {}): Endpoint => ({
  provider: 'custom',
  baseUrl,
  model: 'scripted',
  escalationModel: null,
  contextTokens: null,
  price: null,
  apiKey: null,
  ...more,
})

export function memoryCache() {
  const entries = new Map<string, string>()
  return {
    entries,
    get: async (key: string) => entries.get(key) ?? null,
    set: async (key: string, value: string) => void entries.set(key, value),
  }
}

export type Settings = Partial<Omit<AgentOptions, 'endpoint' | 'budget'>> & {
  endpoint?: Partial<Endpoint>
  budget?: Partial<Budget>
}

export function agentAt(baseUrl: string, { endpoint, budget, ...more }: Settings = {}) {
  const events: AgentEvent[] = []
  const options: AgentOptions = {
    endpoint: endpointAt(baseUrl, endpoint),
    budget: { ...defaultBudget, ...budget },
    masker: createMasker(),
    cache: memoryCache(),
    tavilyKey: null,
    signal: new AbortController().signal,
    onEvent: async (event) => void events.push(event),
    ...more,
  }
  return { agent: createAgent(options), options, events }
}

export async function editSessionOn(root: string, signal = new AbortController().signal) {
  const home = tempFolder()
  const workspace = await acquireWorkspace(home, root, signal)
  onTestFinished(() => workspace.release())
  const checks = await createCheckRunner({ root, home, settings: await detectChecks(root) })
  const results = new Map<string, CheckResult[]>()
  async function measure() {
    const hash = await workspace.treeHash()
    if (!results.has(hash))
      results.set(hash, checks.test ? [await checks.run('test', workspace, { signal })] : [])
    return results.get(hash) ?? []
  }
  let top: FileEdit[] = []
  let before = await measure()
  const kept: (Draft & { proof: string; files: Record<string, string | null> })[] = []
  const notes: Omit<Activity, 'at'>[] = []
  const editSession: EditSession = {
    workspace,
    checks,
    signal,
    currentTests: () => before[0] ?? null,
    openEdits: async () => stepBetween(top, await workspace.edits()),
    async trial() {
      const after = await measure()
      return {
        verdict: judge({ before, after, flaky: new Set(), gaming: [], overwritten: [] }),
        tests: after[0] ?? null,
        others: [],
      }
    },
    async keep(draft) {
      const trial = await editSession.trial()
      const files = (await editSession.openEdits()).map(
        ({ path, next }) => [path, next && textOf(next)] as const,
      )
      kept.push({ ...draft, proof: trial.verdict.proof, files: Object.fromEntries(files) })
      top = await workspace.edits()
      before = await measure()
      return { changeId: String(kept.length), trial }
    },
    discard: () => workspace.setEdits(top),
    fork: () => Promise.reject(new Error('The agent works in one workspace.')),
    note: (activity) => void notes.push(activity),
    progress: () => {},
  }
  return { editSession, kept, notes, testRuns: () => results.size }
}

export async function reviewFolder(
  root: string,
  baseUrl: string,
  settings: Settings & Partial<ReviewInput> = {},
) {
  const { agent, events, options } = agentAt(baseUrl, settings)
  const { editSession, ...seen } = await editSessionOn(root, options.signal)
  const { files } = await scanProject(root, { signal: options.signal })
  const found: Finding[] = []
  const input = {
    files,
    findings: [],
    suspects: [],
    fix: true,
    onFinding: (finding: Finding) => found.push(finding),
  }
  const outcome = await agent.review(editSession, { ...input, ...settings })
  return { ...seen, outcome, found, events, usage: agent.usage() }
}

export async function reviewWith(
  files: Files,
  script: Script,
  settings: Settings & Partial<ReviewInput> = {},
) {
  const { baseUrl, requests } = await modelServer(script)
  const root = tempFolder(files)
  return { ...(await reviewFolder(root, baseUrl, settings)), requests, root }
}

export const taskInput = (more: Partial<WorkInput> = {}): WorkInput => ({
  request: 'Do the task.',
  plan: null,
  context: [],
  openedTests: [],
  oneChange: true,
  onFinding: () => {},
  ...more,
})

export async function workWith(
  files: Files,
  script: Script,
  input: Partial<WorkInput> = {},
  settings: Settings = {},
) {
  const { baseUrl, requests } = await modelServer(script)
  const { editSession, kept, notes } = await editSessionOn(tempFolder(files))
  const outcome = await agentAt(baseUrl, settings).agent.work(editSession, taskInput(input))
  return { outcome, kept, notes, requests }
}
