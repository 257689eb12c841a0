import type { Problem } from '../problem.ts'
import { isLikelyGlobal } from './globals.ts'
import type { Diagnostic } from './oxlint.ts'

const BOM_BYTES = 3

function ruleName({ code }: Diagnostic): string {
  const [, plugin = '', name = ''] = /^(?:eslint-plugin-)?(.+)\((.+)\)$/.exec(code ?? '') ?? []
  if (plugin === '' || plugin === 'TS') return 'syntax-error'
  if (name === 'no-restricted-globals') return 'no-undef'
  return plugin === 'eslint' ? name : `${plugin.replace('react-hooks', 'react').replace('_', '-')}/${name}`
}

/** Cases that a rule reports and that authors write on purpose. */
function isIntended({ rule, start, end, message }: Problem, path: string, text: string): boolean {
  const before = text.slice(Math.max(0, start - 200), start)
  const after = text.slice(end, end + 200)
  const seen = text.slice(start, end)
  switch (rule) {
    case 'no-undef':
      return isLikelyGlobal(seen, path, text)
    case 'unicorn/no-array-fill-with-reference-type':
      return !/^([[{]|new )/.test(seen)
    case 'unicorn/no-invalid-fetch-options':
      // A request that is copied brings its own method.
      return /new Request\(\s*[\w$]/.test(before)
    case 'unicorn/no-negation-in-equality-check':
      return /^![01]\b/.test(seen)
    case 'react/jsx-no-script-url':
      return /javascript:(void|;)/.test(seen)
    case 'syntax-error':
      // Flow's types, and templates that a generator fills in, are not meant to parse as they are.
      return (
        /@flow\b|<%|^\s*\{[{%]/m.test(text) ||
        /Flow|minified|too long/i.test(message) ||
        /\.d\.[cm]?ts$/.test(path)
      )
    case 'no-cond-assign':
      // `while (match = next())` is an idiom. `if (role = 'admin')` is a slip.
      return (
        !/\bif\s*\([^()]*$/.test(before) ||
        !/^\s*(['"\d]|(true|false|null|undefined)\b|[\w$.]+\s*\))/.test(after)
      )
    case 'no-eval':
      return /^\(\s*(['"])[^'"]*\1\s*\)/.test(after) || !after.startsWith('(')
    case 'no-unreachable':
      return /^(break\b|var [\w$, ]+;|;)/.test(seen)
    case 'react/exhaustive-deps':
      return !/missing dependenc/.test(message)
    case 'react/rules-of-hooks':
      // Many functions named `use…` have nothing to do with React.
      return !/\breact\b/i.test(text) && !/\.[jt]sx$/.test(path)
    default:
      return false
  }
}

/** One syntax error hides or causes the rest, and an undefined name is one fault however often it is used. */
function faultOf({ rule, message, start }: Problem): string {
  if (rule === 'syntax-error') return rule
  return rule === 'no-undef' ? message : `${rule} ${start}`
}

/** `bytes` is what oxlint read, and `text` is the same without its BOM. */
export function problemsOf(diagnostics: Diagnostic[], path: string, bytes: Buffer, text: string): Problem[] {
  const skipped = bytes[0] === 0xef && bytes[1] === 0xbb ? BOM_BYTES : 0
  const isAscii = bytes.length - skipped === text.length
  const at = (offset: number) =>
    isAscii ? Math.max(0, offset - skipped) : bytes.toString('utf8', skipped, offset).length
  const problems = diagnostics.flatMap((diagnostic): Problem[] => {
    const rule = ruleName(diagnostic)
    // Where two places are marked, these rules give the earlier declaration first and the fault last.
    const { span } = diagnostic.labels.at(/assign$|dup|syntax/.test(rule) ? -1 : 0) ?? {}
    if (!span) return []
    const [start, end] = [at(span.offset), at(span.offset + span.length)]
    const message = rule === 'no-undef' ? `'${text.slice(start, end)}' is not defined.` : diagnostic.message
    return [{ rule, message, source: 'oxlint', start, end }]
  })
  const faults = Map.groupBy(
    problems.toSorted((a, b) => a.start - b.start),
    faultOf,
  )
  return [...faults.values()]
    .flatMap((same) => same.slice(0, 1))
    .filter((problem) => !isIntended(problem, path, text))
}
