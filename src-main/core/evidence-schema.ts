// The one definition of evidence. A new field needs a default, since stored evidence is read through these too.
import { z } from 'zod'
import { behaviourSchema } from './behaviour-schema.ts'
import { checkKinds } from './check.ts'
import { proofs } from './evidence.ts'

const amount = z.int().min(0)
const testIds = z.array(z.string())
const hash = z.string().regex(/^\P{Cc}{1,200}$/u, 'must be 1 to 200 characters, with no control character')
const checkKind = z.enum(checkKinds)
const file = z.string().nullable()

export const testResultSchema = z.object({
  id: z.string().describe('Unique within a run, and the same in every run and workspace'),
  name: z.string(),
  file: file.describe('Relative to the project, where the runner says'),
  status: z.enum(['passed', 'failed', 'skipped']),
  message: z.string().optional().describe("For a failure: the assertion's message and its stack"),
})

export const loadErrorSchema = z
  .object({ file, message: z.string() })
  .describe('A file or package that failed as a whole. Without a file, it is the whole suite')

export const checkResultSchema = z.object({
  kind: checkKind,
  command: z.string(),
  framework: z
    .string()
    .regex(/^[\w:.+-]{1,60}$/)
    .describe('The runner that gave the results, or "exit-code" when there were no per-test results'),
  outcome: z.enum([
    'passed',
    'failed',
    'timed_out',
    'cancelled',
    'missing_dependencies',
    'environment_not_ready',
  ]),
  problem: z
    .string()
    .nullable()
    .describe('For any outcome but passed and failed: the cause and the next step'),
  exitCode: z.int().nullable(),
  durationMs: z.number(),
  sandbox: z.enum(['bubblewrap', 'seatbelt', 'none']),
  sandboxOff: z.boolean().optional().describe('The user switched the sandbox off'),
  partial: z.boolean().describe('Only some of the tests were asked for'),
  tests: z.array(testResultSchema),
  loadErrors: z.array(loadErrorSchema),
  failedSteps: z
    .array(z.string())
    .optional()
    .describe('Steps of the test command, such as a linter, that failed and hid no test'),
  output: z.string().describe('Without terminal escapes, and cut in the middle when long'),
})

export const testCountsSchema = z.object({
  passed: amount,
  failed: amount,
  skipped: amount,
  loadErrors: amount,
})

export const faultSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('check-timed-out'), check: checkKind }),
  z.object({ kind: z.literal('check-no-longer-runs'), check: checkKind }),
  z.object({ kind: z.literal('check-regressed'), check: checkKind }),
  z.object({
    kind: z.literal('check-gained-errors'),
    check: checkKind,
    count: amount,
    errors: z
      .array(z.object({ file, line: amount.nullable(), message: z.string() }))
      .describe('The first few'),
  }),
  z.object({ kind: z.literal('file-unparseable'), file: z.string(), line: amount, message: z.string() }),
  z.object({ kind: z.literal('file-broken'), file }),
  z.object({ kind: z.literal('file-overwritten'), file: z.string() }),
])

export const rewriteSchema = z.object({
  test: z.string(),
  path: file.describe('The file that the diff is of'),
  why: z.enum(['old-form-fails', 'expectation-changed']),
  diff: z.string().describe('Lines that start with "-", "+" or a space. Empty when the edit was not located'),
})

export const setAsideSchema = z.object({
  test: z.string().nullable().describe('null when a file, or with no file the command, failed as a whole'),
  file,
  cause: z.enum(['copy', 'sandbox']),
  detail: z.string().describe('What was different, for people to read'),
})

const line = z.int().min(1)

export const lineRangeSchema = z.object({ path: z.string(), from: line, to: line })

export const coverageSchema = z.object({
  changed: amount.describe('Changed executable lines, in the files that could be measured'),
  run: amount.describe('Those of them that a passing test ran'),
  notRun: z.array(lineRangeSchema),
  runBy: z
    .array(lineRangeSchema.extend({ tests: z.array(z.string()) }))
    .default([])
    .describe(
      'The lines that ran, with the first few tests or test files that ran them, where that is known',
    ),
})

const unmeasuredSchema = z.object({ path: z.string(), reason: z.string() })

export const mutantSchema = z.object({
  path: z.string(),
  line,
  original: z.string(),
  replacement: z.string().describe('Empty when the original was taken out'),
  edit: z
    .object({ start: amount, end: amount, text: z.string() })
    .optional()
    .describe("The whole of it, by UTF-16 offsets in the new file's text. The two above may be cut short"),
})

const stopped = z.boolean().optional().describe('It was stopped before its time ran out')

export const mutantsSchema = z.object({
  tried: amount.describe('Mutants that compiled, and were either caught or not'),
  caught: amount,
  survived: z.array(mutantSchema),
  caughtBy: z
    .array(z.object({ path: z.string(), line, test: z.string().nullable() }))
    .default([])
    .describe('Each line on which one was caught, and the test that failed, where one is named'),
  untried: amount.default(0).describe('Left out when the time ran out'),
  stopped,
})

export const shortcutSchema = z.object({
  kind: z.string().regex(/^[a-z-]{1,40}$/),
  path: z.string(),
  line,
  reason: z.string(),
})

export const culpritSchema = z.object({
  hunks: z.array(lineRangeSchema).describe('By their lines in the new code'),
  of: amount.describe('How many hunks the change has'),
  smallest: z
    .boolean()
    .describe('false when the time ran out: fewer may do, or another check may fail for another hunk'),
  stopped,
})

export const verdictSchema = z.object({
  proof: z.enum(proofs),
  reasons: z.array(z.string()).describe('Why the proof is what it is, for people to read'),
  faults: z.array(faultSchema).default([]).describe('What fails apart from single tests'),
  fixed: testIds.describe('The proof: old or added tests that fail on the old code and pass on the new'),
  added: testIds.default([]).describe('New tests, and old ones that only gained expectations'),
  rewritten: testIds.default([]).describe('Their old form fails on the new code, or lost an expectation'),
  rewrites: z.array(rewriteSchema).default([]).describe('Why and how the first rewritten tests changed'),
  moved: z.array(z.object({ from: z.string(), to: z.string() })).default([]),
  regressed: testIds,
  vanished: testIds.describe('Gone or newly skipped, and not moved'),
  retired: testIds.default([]).describe('Those of the vanished whose code was deleted too'),
  stillFailing: testIds,
  flaky: testIds,
  setAside: z
    .array(setAsideSchema)
    .default([])
    .describe('Failures of the old code that the copy or the sandbox caused'),
  harmlessTestEdits: z
    .array(
      z.object({ path: z.string(), sourceLines: amount.describe('Its changed lines that are not tests') }),
    )
    .default([])
    .describe('Files in which tests were only added or moved'),
  coverage: coverageSchema.nullable().default(null).describe('null: not measured'),
  unmeasured: z
    .array(unmeasuredSchema)
    .default([])
    .describe('Files with changed executable lines whose coverage could not be measured'),
  mutants: mutantsSchema.nullable().default(null).describe('null: not run, or not yet'),
  behaviour: behaviourSchema.nullable().default(null).describe('null: not compared, or not yet'),
  shortcuts: z.array(shortcutSchema).default([]).describe('Ways of passing the tests without doing the work'),
  culprit: culpritSchema.nullable().default(null).describe('The hunks that make a failing change fail'),
  missed: testIds.default([]).describe('Failing tests that the change was made for, and that still fail'),
  coarse: z.boolean().describe('Only an exit code was available'),
  before: testCountsSchema.nullable(),
  after: testCountsSchema.nullable(),
})

export const evidenceSchema = z.object({
  digest: hash.describe('The digest of the revision that the checks ran on'),
  treeHash: hash.describe('The hash of the tree that the checks ran on, edits included'),
  scope: z
    .enum(['full', 'provisional', 'batch'])
    .describe(
      "provisional: only the failing and related tests ran. batch: those ran on this change alone, and the full suite on all of its run's changes together",
    ),
  verdict: verdictSchema,
  checks: z.array(checkResultSchema).max(50),
})

/** Evidence without its bulk, and with who vouches for it. */
export const evidenceSummarySchema = evidenceSchema.extend({
  checks: z.array(checkResultSchema.omit({ tests: true, loadErrors: true, output: true })),
  reportedBy: z.string(),
  reportedByAgent: z.boolean(),
  at: z.string(),
})
