import { holdsCredentials } from '../../../core/credential-files.ts'
import { atLeast, type Finding, worstFirst } from '../../../core/finding.ts'
import type { EditSession } from '../../../core/ports.ts'
import { isTestFile } from '../../../runners/test-files.ts'
import type { Outcome, ReviewInput } from '../api.ts'
import { type Aim, attemptUntilDone } from '../attempts.ts'
import { Conversation, Stuck } from '../conversation.ts'
import { isFailing } from '../failures.ts'
import { FindingLog } from '../findings.ts'
import { fixLineByLine } from '../line-fixer/fix-line-by-line.ts'
import { isOverflow } from '../model-client/failure.ts'
import type { ModelSession } from '../model-session.ts'
import { runToOutcome, type Trail } from '../outcome.ts'
import { fixerPrompt, readerPrompt } from '../prompts.ts'
import { tokensFor, tokensIn } from '../tokens.ts'
import { type ToolContext, createToolContext } from '../tool-context.ts'
import { reportFinding } from '../tools/report-finding.ts'
import type { Tool } from '../tools/tool.ts'
import { toolsFor } from '../tools/toolbox.ts'
import { CUT_OFF, readInBatches } from './batches.ts'
import { leadsFromFailures, likeliestFirst } from './leads.ts'
import { type Brief, CODE_SHARE, codeAround, opening } from './openings.ts'
import { blockOf, pieceOf } from './pieces.ts'
import { cacheKey, ReadingList } from './reading-list.ts'

/** A project up to this size is reviewed in one conversation, if it fits the context. */
const SMALL_PROJECT_FILES = 40
const FILES_FIXED_TOGETHER = 4

interface Review {
  context: ToolContext
  input: ReviewInput
  list: ReadingList
  trail: Trail
  tools: Tool[]
  guidance: string | undefined
}

const roomOf = ({ context, tools }: Review) => context.modelSession.room(tools)

const hasTestsToFix = ({ context, input }: Review) =>
  input.fix && isFailing(context.editSession.currentTests())

const findingsToFix = ({ context, input }: Review): Finding[] =>
  context.findings.open
    .filter(
      ({ path, severity }) =>
        input.fix && atLeast(severity, 'medium') && !isTestFile(path) && !holdsCredentials(path),
    )
    .sort(worstFirst)

async function begin(review: Review, brief: Omit<Brief, 'guidance'>, whole = false): Promise<Conversation> {
  const { context, input, tools, trail, guidance } = review
  const first = await opening(context, { ...brief, guidance, clues: input.clues }, await roomOf(review))
  const system = { role: 'system' as const, content: input.fix ? fixerPrompt : readerPrompt }
  return (trail.conversation = new Conversation(context, tools, [system, first], { whole }))
}

async function fixIn(conversation: Conversation, { context, trail }: Review, aim: Aim): Promise<void> {
  trail.lastWords = await attemptUntilDone(conversation, context, aim)
  await context.drafter.keep()
}

async function showProgress({ context }: Review, doing: string, counts?: { done: number; total: number }) {
  context.editSession.progress({
    phase: 'agent',
    label: `${(await context.modelSession.model()).name} is ${doing}`,
    ...counts,
  })
}

/** Reads and fixes in one conversation. False, with nothing done, when the project turns out too large for that. */
async function reviewAtOnce(review: Review): Promise<boolean> {
  const { context, input, list, trail } = review
  const room = await roomOf(review)
  const bytes = list.pending.reduce((sum, { size }) => sum + size, 0)
  if (input.files.length > SMALL_PROJECT_FILES || tokensFor(bytes) > room * CODE_SHARE) return false
  if (list.pendingCount === 0 && !hasTestsToFix(review) && findingsToFix(review).length === 0) return true

  const leads = await leadsFromFailures(context, input.suspects)
  const pieces = []
  for (const file of likeliestFirst(list.pending, leads, context.findings.open)) {
    const piece = await pieceOf(file, context.view, list)
    if (piece) pieces.push(piece)
  }
  const fresh = pieces.map(blockOf).join('\n')
  for (const { path, line } of findingsToFix(review)) leads.set(path, [...(leads.get(path) ?? []), line])
  for (const { file } of pieces) leads.delete(file.path)
  const known = await codeAround(context, leads, room - tokensIn(fresh) / CODE_SHARE)
  const code = {
    text: `${fresh}\n${known.text}`.trim(),
    files: [...pieces.map(({ file }) => file.path), ...known.files],
  }
  const request = input.fix ? 'Review these files, and fix what is wrong.' : 'Review these files.'

  await showProgress(review, 'reviewing the project')
  const conversation = await begin(
    review,
    { request, code, findings: context.findings.open, withFailures: true },
    true,
  )
  let finished = false
  try {
    if (input.fix) await fixIn(conversation, review, 'tests')
    else trail.lastWords = (await conversation.turn()).text
    finished = true
  } catch (error) {
    if (isOverflow(error) && conversation.replies === 0) return false
    throw error
  } finally {
    for (const { file } of conversation.replies > 0 ? pieces : []) {
      // A fix that came without a finding would be forgotten if its file were remembered as read.
      const settled = finished && !context.drafter.keptPaths.has(file.path)
      if (conversation.onlyCutOff) list.skip(file, CUT_OFF)
      else await list.markRead(file, settled ? context.findings.reportedIn(file.path) : null)
    }
  }
  return true
}

async function fixFailingTests(review: Review): Promise<void> {
  const { context, input } = review
  await showProgress(review, 'fixing the failing tests')
  const code = await codeAround(
    context,
    await leadsFromFailures(context, input.suspects),
    // The search goes on with tools, and what opens it is paid for at every turn.
    (await roomOf(review)) / 2,
  )
  const request =
    'Find why these tests fail, and fix the code with edit_file. Report nothing else: the other files are reviewed later.'
  // A model that must be held to calls reports the failure over and over, and never edits.
  const { forgetsCalls } = (await context.modelSession.model()).facts
  const tools = review.tools.filter((tool) => !forgetsCalls || tool !== reportFinding)
  const brief = { request, code, findings: [], withFailures: true }
  await fixIn(await begin({ ...review, tools }, brief), review, 'tests')
}

/** A finding is tried once for the same file and model, so that a later review does not pay for it again. */
async function fixFindings(review: Review): Promise<void> {
  const { context, input } = review
  const { options } = context.modelSession
  const files = new Map(input.files.map((file) => [file.path, file]))
  const untried: (Finding & { key: string })[] = []
  for (const finding of findingsToFix(review)) {
    const file = files.get(finding.path)
    const key = file && cacheKey(options, 'attempt', file, finding.id)
    if (key && !(await options.cache.get(key))) untried.push({ ...finding, key })
  }
  const byFile = [...Map.groupBy(untried, ({ path }) => path)]
  for (let done = 0; done < byFile.length; done += FILES_FIXED_TOGETHER) {
    await showProgress(review, 'fixing findings', { done, total: byFile.length })
    const group = byFile.slice(done, done + FILES_FIXED_TOGETHER)
    const findings = group.flatMap(([, inFile]) => inFile)
    const leads = new Map(group.map(([path, inFile]) => [path, inFile.map(({ line }) => line)]))
    const code = await codeAround(context, leads, await roomOf(review))
    const request =
      'Reproduce each bug with add_test, then fix it, one change for each cause. Leave any that is not real or has no safe fix.'
    await fixIn(await begin(review, { request, code, findings, withFailures: false }), review, 'reply')
    for (const { key } of findings) await options.cache.set(key, 'tried')
  }
}

async function reviewInSteps(review: Review): Promise<void> {
  const { context, input, list, guidance } = review
  const { small, forgetsCalls } = (await context.modelSession.model()).facts
  const askNarrowly = async () => {
    if (hasTestsToFix(review)) await fixLineByLine(context, input.suspects)
  }
  /** A small model is asked for single lines first; any other once it has made no call of its own accord. */
  const fallBack = async () => {
    if (!small && (forgetsCalls || !context.modelSession.callsTools)) await askNarrowly()
  }

  if (small) await askNarrowly()
  if (await reviewAtOnce(review)) return fallBack()

  let stuck: Stuck | undefined
  try {
    if (hasTestsToFix(review)) await fixFailingTests(review)
  } catch (error) {
    // A test that the model can't fix must not keep it from ever reading the rest.
    if (!(error instanceof Stuck)) throw error
    stuck = error
    await context.drafter.keep()
  }
  await fallBack()
  const leads = await leadsFromFailures(context, input.suspects)
  await readInBatches(context, list, likeliestFirst(list.pending, leads, context.findings.open), guidance)
  if (stuck) throw stuck
  await fixFindings(review)
}

export function review(
  modelSession: ModelSession,
  editSession: EditSession,
  input: ReviewInput,
): Promise<Outcome> {
  const findings = new FindingLog(input.onFinding, input.findings, input.dismissedIds)
  const context = createToolContext(modelSession, editSession, { findings })
  return runToOutcome(context, async (trail) => {
    const list = await ReadingList.of(modelSession.options, input.files)
    trail.unread = () => list.unread
    for (const finding of [...list.remembered.values()].flat()) findings.add(finding)
    const guidance = (await context.view.readIfPossible('AGENTS.md'))?.text
    await reviewInSteps({
      context,
      input,
      list,
      trail,
      tools: await toolsFor(context, { edit: input.fix, report: true }),
      guidance,
    })
  })
}
