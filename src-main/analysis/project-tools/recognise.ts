// Tells from a diagnosis's form which tool gave it, under what rule, and how much it weighs.
import type { Finding } from '../../core/finding.ts'
import { catalogue } from '../rules/catalogue.ts'

type Weight = Pick<Finding, 'category' | 'severity'>
type Said = Weight & Pick<Finding, 'source' | 'rule' | 'message'>
export type ToolReport = Said & Pick<Finding, 'path' | 'line' | 'column'>

interface Diagnosis {
  file: string | null
  /** As printed, without the place. */
  text: string
  /** The lines under it. */
  detail: string[]
  isWarning: boolean
}

interface Origin {
  /** The command that printed it, as far as that is known, and all that it printed. */
  step: string
  output: string
  isLint: boolean
}

type Reader = (diagnosis: Diagnosis, origin: Origin) => Said | null

const broken: Weight = { category: 'bug', severity: 'high' }
const likelyBug: Weight = { category: 'bug', severity: 'medium' }
/** The project's own taste is reported, and never sent to a model to be fixed. */
const taste: Weight = { category: 'quality', severity: 'low' }

const said = (source: string, rule: string, message: string, weight: Weight): Said => ({
  source,
  rule: `${source.replace(' ', '-')}/${rule}`,
  message,
  ...weight,
})

const syntaxError = (source: string, message: string): Said => ({
  source,
  rule: 'syntax-error',
  message,
  ...broken,
})

/** The name that the built-in analysis has for one of ESLint's rules. */
export const builtInName = (rule: string): string =>
  rule.replace(/^eslint\/(@typescript-eslint\/)?/, '').replace('react-hooks/', 'react/')

function weightOf(rule: string, otherwise: Weight): Weight {
  const { category, severity } = Object.hasOwn(catalogue, rule) ? catalogue[rule]! : otherwise
  return { category, severity }
}

const tsc: Reader = ({ text }) => {
  const [, code = '', message] = /^error (TS\d+): (.*)/.exec(text) ?? []
  // A package without types says nothing about the code.
  if (!message || /^TS(7016|2688)$/.test(code)) return null
  if (/^TS1(00[2-5]|109|128|16[01])$/.test(code)) return syntaxError('tsc', message)
  const isUnused = /^TS6(133|138|19\d)$/.test(code)
  return said('tsc', code, message, isUnused ? taste : /^TS2(304|552)$/.test(code) ? broken : likelyBug)
}

const eslint: Reader = ({ text, isWarning }) => {
  const [, message, rule] = /^(?:error|warning) {2,}(.*?)(?: {2,}([\w@/-]+))?$/.exec(text) ?? []
  if (!message) return null
  // Others of this kind are about ESLint's settings.
  if (!rule)
    return /^Parsing error: (?!.*(tsconfig|parserOptions|project service|Cannot read))/.test(message)
      ? syntaxError('eslint', message)
      : null
  if (message.startsWith('Definition for rule')) return null
  return said('eslint', rule, message, isWarning ? taste : weightOf(builtInName(`eslint/${rule}`), taste))
}

const ruff: Reader = ({ text }, { step }) => {
  const source = /\bflake8\b/.test(step) ? 'flake8' : 'ruff'
  const syntax = /^(?:invalid-syntax:|SyntaxError:|E999) (.*)/.exec(text)?.[1]
  if (syntax) return syntaxError(source, syntax)
  const [, code, message = ''] = /^([A-Z]+\d+|[a-z]+(?:-[a-z\d]+)+(?=:)):? (?:\[\*\] )?(.*)/.exec(text) ?? []
  if (!code) return null
  const otherwise: Weight = /^S\d/.test(code) ? { category: 'security', severity: 'low' } : taste
  return said(source, code, message, weightOf(`ruff/${code}`, otherwise))
}

const mypy: Reader = ({ text, detail }) => {
  // With `pretty`, a message is wrapped, and the source is indented under it.
  const end = detail.findIndex((line) => /^\s|^Found \d|: note: |^$/.test(line))
  const whole = text.endsWith(']') ? text : [text, ...detail.slice(0, Math.max(end, 0))].join(' ')
  const [, message, code = 'error'] = /^error: (.*?)(?: +\[([a-z-]+)\])?$/.exec(whole) ?? []
  if (!message || code === 'import-untyped') return null
  if (code === 'syntax') return syntaxError('mypy', message)
  const isAboutAnnotations = /^(no-untyped-|no-any-|unused-|redundant-|type-arg|var-annotated|untyped-)/.test(
    code,
  )
  return said(
    'mypy',
    code,
    message,
    isAboutAnnotations ? taste : code === 'name-defined' ? broken : likelyBug,
  )
}

const pyright: Reader = ({ text, detail, isWarning }) => {
  const end = detail.findIndex((line) => !/^\s{2,}/.test(line))
  const rule = /\((report\w+)\)$/.exec([text, ...detail.slice(0, end < 0 ? undefined : end)].join(' '))?.[1]
  const message = /^(?:error|warning): (.*?)(?: \(report\w+\))?$/.exec(text)?.[1]
  if (!message || /^reportMissing(ModuleSource|TypeStubs)$/.test(rule ?? '')) return null
  const weight = isWarning ? taste : rule === 'reportUndefinedVariable' ? broken : likelyBug
  return said('pyright', rule ?? 'error', message, weight)
}

const python: Reader = (diagnosis, origin) => {
  const isPyright =
    /pyright\b/.test(origin.step) ||
    /^\d+ errors?, \d+ warnings?, \d+ (information|note)/m.test(origin.output)
  return ruff(diagnosis, origin) ?? (isPyright ? pyright : mypy)(diagnosis, origin)
}

const go: Reader = ({ text }, { step, isLint }) => {
  const [, message = text, code] = /^(.*) \(((?:SA|ST|S|QF|U)\d{4}|compile)\)$/.exec(text) ?? []
  // go vet has named what does not compile.
  if (code === 'compile') return null
  if (code)
    return said('staticcheck', code, message, code.startsWith('SA') && code !== 'SA1019' ? likelyBug : taste)
  const isVet = isLint && /\bgo vet\b/.test(step)
  return isVet ? { source: 'go vet', rule: 'go-vet', message, ...likelyBug } : null
}

const clippy: Reader = ({ text, detail, isWarning }, { step, output }) => {
  const [, code, message] = /^(?:error|warning)(?:\[(E\d+)\])?: (.*)/.exec(text) ?? []
  if (!message) return null
  const lint = /rust-clippy\/\S+#(\w+)/.exec(detail.join('\n'))?.[1]
  // Only its first report says whether a lint is an error by itself, or through `-D warnings`.
  if (lint)
    return said(
      'clippy',
      lint,
      message,
      new RegExp(
        `#\\[deny\\(clippy::${lint}\\)\\]. (on by default|\\(part of .#\\[deny\\(clippy::correctness)`,
      ).test(output)
        ? likelyBug
        : taste,
    )
  if (!/\bclippy\b/.test(step)) return null
  return said('rustc', code ?? 'lint', message, code && !isWarning ? broken : taste)
}

const readers: [RegExp, Reader][] = [
  [/\.pyi?$/, python],
  [/\.go$/, go],
  [/\.rs$/, clippy],
  [/./, (diagnosis, origin) => tsc(diagnosis, origin) ?? eslint(diagnosis, origin)],
]

/** null for the output of any other tool, and for what is about the tool's surroundings and not the code. */
export const recognise: Reader = (diagnosis, origin) =>
  readers.find(([files]) => files.test(diagnosis.file ?? ''))?.[1](diagnosis, origin) ?? null
