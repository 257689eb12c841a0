// A test command is often a chain, such as `lint && unit && integration`. A step that fails must not hide the
// tests after it, and a run of a few tests need not pay for the other steps.
import { readText } from '../platform/files.ts'
import type { Selection } from './adapter.ts'
import { runnersIn } from './registry.ts'
import { folderAfter, isUnder, program, quoted, stepsOf } from './shell.ts'

export interface FailedStep {
  command: string
  exitCode: number
  /** Absolute, where it is known. */
  folder?: string
}

/** Chains and shims append `EXIT-CODE COMMAND`, and perhaps a tab and its folder, to the file that this variable names. */
export const failedStepsVariable = 'COUNTERSIGN_FAILED_STEPS'

const linter = program(
  'eslint|oxlint|prettier|oxfmt|xo|standard|semistandard|stylelint|jshint|knip|dprint check|biome (?:check|lint|ci|format)|' +
    'ruff|flake8|pylint|black|isort|golangci-lint|staticcheck|go vet|cargo (?:clippy|fmt)',
)
const typeChecker = program('(?:vue-)?tsc\\b[^&|;]* --noEmit|svelte-check|mypy|pyright')
const saysItChecks =
  /(?<![a-z])(tests?|specs?|e2e|lint|format|fmt|types?|typecheck|tsc|tsd|ava|build|compile)(?![a-z])/i
/** The steps after these count on them, or they guard against what must not happen. */
const setsUp =
  /^(cd|pushd|export|source|\.|set|test|\[|!|exit|rm|mkdir|cp|mv)\s|^\w+=\S*$|\b(db|database|migrate|seed|env)\b(?!-| \w+=)/

export const isLint = (step: string): boolean =>
  linter.test(step) || (/\b(lint|format|fmt)\b/.test(step) && !/test|build|compile/.test(step))

/** Only a failed check is passed over. Any other step may be a guard, and still ends the chain. */
export const isCheck = (step: string) =>
  runnersIn(step).length > 0 ||
  linter.test(step) ||
  typeChecker.test(step) ||
  (saysItChecks.test(step) && !setsUp.test(step))

export const runsTests = (step: string) =>
  runnersIn(step).length > 0 || /\b(tests?|specs?|e2e)\b(?![:-](types?|lint|format))/.test(step)

interface StepOptions {
  selection: Selection | null
  /** Types are a check of their own, so a run of a few tests can leave them out. */
  typesApart: boolean
}

function isNeedless(step: string, { selection, typesApart }: StepOptions): boolean {
  if (!selection) return false
  const called = runnersIn(step)
  if (called.length === 0) return isLint(step) || (typesApart && typeChecker.test(step))
  return called.every(({ sources }) => sources && !selection.wanted.some((file) => sources.test(file)))
}

/** `cd folder && tests`, where none of the wanted tests are in the folder. */
function isNeedlessSuite(command: string, { selection }: StepOptions): boolean {
  const [move = '', tests = '', ...more] = stepsOf(command)
  if (!selection || more.length > 0 || !runsTests(tests)) return false
  const folder = folderAfter(`${move} &&`)
  return selection.wanted.every((file) => !isUnder(folder, file))
}

/**
 * The command for a POSIX shell, such that it goes on after a check fails and notes the failure.
 * `tail` is more words for its last step.
 */
export function goingOn(command: string, options: StepOptions, tail = ''): string {
  const steps = stepsOf(command)
  const rewritten = steps.map((step, index) => {
    const inner = /^\(([^]*)\)$/.exec(step)?.[1]
    if (inner && stepsOf(inner).length > 1) {
      return isNeedlessSuite(inner, options) ? ':' : `( ${goingOn(inner, options)} )`
    }
    const whole = index === steps.length - 1 && !/[)};&]\s*$/.test(step) ? step + tail : step
    if (/[|;&\n#]/.test(step.replace(/'[^']*'|"[^"]*"|\d?>&\d/g, '')) || !isCheck(step)) return whole
    if (isNeedless(step, options)) return ':'
    return `{ ${whole} || printf '%s %s\\t%s\\n' $? ${quoted(step)} "$PWD" >>"$${failedStepsVariable}"; }`
  })
  return rewritten.join(' && ')
}

export async function readFailedSteps(file: string): Promise<FailedStep[]> {
  const lines = ((await readText(file)) ?? '').matchAll(/^(\d+) (.*?)(?:\t(\/.*))?$/gm)
  return [...lines].map(([, code, command = '', folder]) => ({ command, folder, exitCode: Number(code) }))
}
