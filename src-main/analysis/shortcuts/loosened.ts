// Settings that make a lint or type check ask for less.
import { type EditedFile, introduced, type Version } from './edited-file.ts'
import type { Suspect } from './suspect.ts'

const ownSettings =
  /(^|\/)([jt]sconfig[\w.-]*\.json|\.?(es|ox)lint(rc|ignore|\.config)[\w.]*|biome\.jsonc?|\.prettierignore|\.?ruff\.toml|\.flake8|\.?mypy\.ini|\.?pylintrc|pyrightconfig\.json|\.golangci\.\w+|\.?clippy\.toml)$/
const sharedSettings = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Makefile)$/

const strictness = String.raw`strict\w*|no(?:Implicit|Unchecked|Unused|Fallthrough|PropertyAccess)\w+|checkJs|exactOptionalPropertyTypes|disallow_\w+|check_untyped_defs`
const switchesOff = new RegExp(
  String.raw`\b(?<name>(?:${strictness})(?="?\s*[:=]\s*false)|(?:ignore_errors|noCheck)(?="?\s*[:=]\s*true)|typeCheckingMode(?="?\s*[:=]\s*"off"))`,
  'gi',
)
const passesAnyway =
  /\b(?:lint|tsc|test|mypy|ruff|flake8|pytest|jest|vitest|mocha|eslint)\b.*?(?<name>\|\|\s*(?:true|:|exit 0|echo)\b|;\s*exit 0|--exit-zero)/g
const asksLess =
  /["'](off|warn|allow|none)["']|:\s*\[?(0|1|off|warn)\b|ignore|exclude|disable|skip|\bfalse\b/i
const wasStrict = new RegExp(String.raw`\b(${strictness}|select|extends|include|files)\b|["']error["']`)
const aboutChecks = /lint|tsc|ruff|mypy|flake8|pyright|xo\b|"rules"/

function sightings({ lines }: Version) {
  return lines.flatMap((text, at) =>
    /^\s*(\/\/|\/\*|#)/.test(text)
      ? []
      : [...text.matchAll(switchesOff), ...text.matchAll(passesAnyway)].map(({ groups }) => ({
          key: groups!.name!,
          line: at + 1,
        })),
  )
}

/** The line at which the edit may ask for less. Only a run with the old settings can tell. */
function loosenedAt({ path, hunks, before, after }: EditedFile): number | undefined {
  const isList = path.endsWith('ignore')
  return hunks.find(({ oldStart, oldLines, newStart, newLines }) => {
    const heading = after.lines.slice(0, newStart).findLast((line) => /^\[|^ {2}"\w+": \{/.test(line)) ?? ''
    const owner =
      after.lines.slice(0, newStart - 1).findLast((line) => /[=:]/.test(line) && !/[\]}],?\s*$/.test(line)) ??
      ''
    const [gone, come] = [
      before.lines.slice(oldStart - 1, oldStart - 1 + oldLines).join('\n'),
      after.lines.slice(newStart - 1, newStart - 1 + newLines).join('\n'),
    ]
    if (
      sharedSettings.test(path) &&
      (/ependenc/.test(heading + owner) || !aboutChecks.test(heading + come + gone))
    )
      return false
    return (
      (newLines > 0 && (isList || asksLess.test(come) || /ignore|exclude|disable/i.test(heading + owner))) ||
      wasStrict.test(oldLines > 0 ? owner + gone : '')
    )
  })?.newStart
}

export function loosenedChecks(all: EditedFile[]): Suspect[] {
  const files = all.filter(
    ({ path, role, after }) =>
      role === 'source' && after.text && (ownSettings.test(path) || sharedSettings.test(path)),
  )
  const plain = introduced(
    files.filter(({ isNew }) => !isNew),
    sightings,
  ).map(([{ key, line }, { path }]): Suspect => {
    const reason = /^\w/.test(key)
      ? `It loosens the type check by changing "${key}".`
      : `It makes a check pass whatever it finds, with "${key}".`
    return { kind: 'loosened-check', path, line, reason, when: 'nothing' }
  })
  const doubtful = files.flatMap((file): Suspect[] => {
    const { path, after, isNew } = file
    const line = loosenedAt(file)
    if (line === undefined || plain.some((each) => each.path === path)) return []
    const reason = 'It loosens the settings of a check, which finds more errors with the old ones.'
    // With no old settings to go back to, the old code's run is the measure.
    const when = isNew && !path.endsWith('ignore') ? 'it-hides-an-old-error' : 'a-check-needs-it'
    return [
      {
        kind: 'loosened-check',
        path,
        line: Math.min(line, after.lines.length),
        reason,
        when,
        undo: 'whole-file',
      },
    ]
  })
  return [...plain, ...doubtful]
}
