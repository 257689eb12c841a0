import { type CommandRule, commandRules, leadingOptions } from './rules.ts'
import { UNKNOWN } from './words.ts'

const compiled = commandRules.map((rule) => {
  const [program, ...operands] = rule.command
    .split(' ')
    .map((word) => new RegExp(`^(${word.replaceAll('.', '\\.').replaceAll('*', '.*')})$`))
  return { rule, program, operands }
})

/** Tools whose verb may be any of their first few words. */
const verbLater = /^(aws|gcloud|gsutil|az)$/

export function operandsOf(program: string, args: string[]): string[] {
  // The first argument of `kill` is its signal, and the rest are process ids, which may be negative.
  if (program === 'kill') return args.slice(1)
  const takesValue = (arg = '') =>
    Object.hasOwn(leadingOptions, program) && leadingOptions[program]?.test(arg)
  return args.filter((arg, index) => !/^[-+]/.test(arg) && !takesValue(args[index - 1]))
}

function argumentsMatch(rule: CommandRule, args: string[]): boolean {
  const end = args.indexOf('--')
  const options = end === -1 ? args : args.slice(0, end)
  if (options.some((arg) => rule.unless?.test(arg))) return false
  return !rule.with || args.some((arg) => rule.with?.test(arg))
}

/** Why a plain command is destructive, if it is. */
export function matchRules(program: string, args: string[]): string | null {
  if (args.length === 1 && /^--(help|version)$/.test(args[0] ?? '')) return null
  const operands = operandsOf(program, args)
  const candidates = compiled.filter((entry) => entry.program?.test(program))
  const matched = candidates.find(
    (entry) =>
      entry.operands.every((pattern, index) => pattern.test(operands[index] ?? '')) &&
      argumentsMatch(entry.rule, args),
  )
  if (matched) return matched.rule.reason
  // An unknown process id is not a hidden verb.
  if (program === 'kill') return null
  const hidesVerb = ({ operands: patterns }: (typeof compiled)[number]) => {
    const index = patterns.findIndex((pattern, at) => !pattern.test(operands[at] ?? ''))
    return operands[index]?.includes(UNKNOWN)
  }
  const hidden =
    candidates.some(hidesVerb) || (verbLater.test(program) && operands.slice(0, 2).includes(UNKNOWN))
  return hidden ? `What it asks of ${program} can't be known from the text.` : null
}
