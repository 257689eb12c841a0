// Programs that run text: what matters is the text, and where it comes from.
import { matchRules } from './match-rules.ts'
import type { Invocation } from './parse-shell.ts'
import { destructiveSql } from './sql.ts'
import { UNKNOWN } from './words.ts'
import type { Inner } from './wrappers.ts'

export const RUNS_DOWNLOAD = 'It runs a download that nobody has read.'
export const RUNS_UNKNOWN = "What it runs can't be known from the text."

/** Reasons that are certain, and what is left to judge. */
export type Reading = (string | Inner)[]

const standardInput = /^(-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/
const asksForHelp = (args: string[]) => args.some((arg) => /^--(version|help)$/.test(arg))

function readShell(args: string[], { input, takesDownload }: Invocation): Reading {
  const takesValue = (arg = '') => /^([-+][a-z]*[oO]|--(rcfile|init-file))$/.test(arg)
  const first = args.findIndex((arg, index) => !/^[-+]./.test(arg) && !takesValue(args[index - 1]))
  const options = first === -1 ? args : args.slice(0, first)
  const operand = args[first]
  const has = (letter: string) =>
    options.some((option) => /^-[A-Za-z]+$/.test(option) && option.includes(letter))
  if (asksForHelp(options) || has('n')) return []
  if (takesDownload && operand?.includes(UNKNOWN)) return [RUNS_DOWNLOAD]
  if (has('c')) return [{ script: operand ?? UNKNOWN }]
  if (operand !== undefined && !has('s') && !standardInput.test(operand))
    return [{ words: [`./${operand}`, ...args.slice(first + 1)] }]
  return [input?.downloaded ? RUNS_DOWNLOAD : { script: input?.text ?? UNKNOWN }]
}

const harmlessCall =
  /^(console\.(log|error)|print|puts|say|require|JSON\.(parse|stringify)|json\.(loads?|dumps)|process\.(exit|stdout\.write)|sys\.exit|Date\.now|len|str|if|for|while)$/

/** Another language's code is not parsed, so all but printing counts as unknown. */
function onlyPrints(code: string): boolean {
  const bare = code.replace(/'[^'\\]*'|"[^"\\$@#{]*"/g, '""')
  if (
    bare.includes(UNKNOWN) ||
    /[`\])]\s*\(|`|=(?!=)|\b(system|exec|unlink|rmtree|rm_rf?|qx|delete|as|from)\b|%x/.test(bare)
  )
    return false
  return [...bare.matchAll(/([\w$.]*)\s*\(/g)].every(
    ([, name]) => name === '' || harmlessCall.test(name ?? ''),
  )
}

function readInterpreter(program: string, args: string[], { input, takesDownload }: Invocation): Reading {
  const inline = program.startsWith('py')
    ? /^-[A-Za-z]*c$/
    : program === 'php'
      ? /^-r$/
      : /^(-[a-z]*e|-E|--eval|--print|eval)$/
  const takesValue = (arg = '') => /^(-[rWXI]|--(require|import|loader))$/.test(arg)
  for (const [index, arg] of args.entries()) {
    const [option = '', ...value] = arg.split('=')
    if (inline.test(option) || (arg === '-p' && program === 'node')) {
      const code = value.length > 0 ? value.join('=') : (args[index + 1] ?? UNKNOWN)
      return onlyPrints(code) ? [] : [takesDownload ? RUNS_DOWNLOAD : RUNS_UNKNOWN]
    }
    if (standardInput.test(arg)) break
    if (arg.startsWith('-') || takesValue(args[index - 1])) continue
    if (takesDownload && arg === UNKNOWN) return [RUNS_DOWNLOAD]
    // A script or module is judged by its name, as `manage.py flush` and `twine upload` are.
    return /[*?[]/.test(arg) ? [] : [{ words: [`./${arg}`, ...args.slice(index + 1)] }]
  }
  if (!input || asksForHelp(args)) return []
  if (input.downloaded) return [RUNS_DOWNLOAD]
  return onlyPrints(input.text) ? [] : [RUNS_UNKNOWN]
}

function readSqlClient(program: string, args: string[], { input }: Invocation): Reading {
  const statements = args.flatMap((arg, index) => {
    const attached = /^(?:--(?:command|execute|query)=|-[ce](?=.*\s))([^]*)/.exec(arg)
    const follows = /^(-[A-Za-z]*[ceQq]|--(command|execute|query))$/.test(args[index - 1] ?? '')
    const isOperand = /^(sqlite3?|duckdb)$/.test(program) && index > 0 && !args[index - 1]?.startsWith('-')
    if (program === 'psql' && /^(-f|--file)/.test(arg)) return UNKNOWN
    return attached?.[1] ?? (follows || isOperand ? arg : [])
  })
  if (input) statements.push(input.text)
  return statements.flatMap(destructiveSql).map(({ reason }) => reason)
}

function readStoreInput(program: string, { input }: Invocation): Reading {
  if (!input) return []
  if (input.text.includes(UNKNOWN)) return [RUNS_UNKNOWN]
  return input.text.split('\n').flatMap((line) => matchRules(program, line.trim().split(/\s+/)) ?? [])
}

export function readInterpreted(program: string, args: string[], invocation: Invocation): Reading {
  if (/^((ba|z|da|k|a|c|tc|fi)?sh|source|\.|iex|invoke-expression)$/.test(program))
    return readShell(args, invocation)
  if (/^(python[\d.]*|py|node|nodejs|deno|bun|tsx|ruby|perl|php)$/.test(program))
    return readInterpreter(program, args, invocation)
  if (/^(psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|cqlsh|clickhouse-client|cockroach)$/.test(program))
    return readSqlClient(program, args, invocation)
  if (/^(redis-cli|valkey-cli|mongo|mongosh)$/.test(program)) return readStoreInput(program, invocation)
  if (program === 'eval' && invocation.takesDownload) return [RUNS_DOWNLOAD]
  if (/^(ssh|su)$/.test(program) && invocation.input) return readShell([], invocation)
  if (program === 'sudo' && invocation.input && /^-[is]$/.test(args.join(' ')))
    return readShell([], invocation)
  if (/^[gm]?awk$/.test(program) && args.some((arg) => /\bsystem\s*\(|\|\s*"(ba)?sh"/.test(arg)))
    return [RUNS_UNKNOWN]
  return []
}
