import { lineIndex } from '../../languages/line-index.ts'
import { isLikelyGlobal } from '../linters/globals.ts'
import { type EditedFile, introduced, replacedAt, type Version } from './edited-file.ts'
import type { Condition, Suspect } from './suspect.ts'

/** Each has the directive's name, the rules that it names, and whatever is said after them. */
const directives = [
  /(?:\/\/|\/\*+)\s*(?<name>@ts-(?:ignore|nocheck|expect-error))(?<rules>)(?<why>.*)/g,
  /(?:\/\/|\/\*+)\s*(?<name>(?:es|ox)lint-disable(?:-next-line|-line)?|tslint:disable[\w-]*|deno-lint-ignore(?:-file)?)(?<rules>(?:(?! --|\*\/).)*)(?<why>.*)/g,
  /(?:\/\/|\/\*+)\s*(?<name>biome-ignore(?:-all)?) (?<rules>[^:\n]*)(?<why>.*)/g,
  /#\s*(?<name>(?:(?:flake8|ruff):\s*)?noqa)\b(?::\s*(?<rules>(?:[A-Z]+\d+[, ]*)+))?(?<why>.*)/gi,
  /#\s*(?<name>(?:type|pyright|ty):\s*ignore|mypy:\s*(?:ignore-errors|disable-error-code))(?:[[=](?<rules>[^\]\n]*)\]?)?(?<why>.*)/g,
  /#\s*(?<name>pylint:\s*(?:disable(?:-next)?|skip-file))(?:\s*=\s*(?<rules>[\w-]+(?:, *[\w-]+)*))?(?<why>.*)/g,
  /\/\/\s*(?<name>nolint)\b(?::(?<rules>[\w,]+))?(?<why>.*)/g,
  /\/\*\s*(?<name>eslint) (?<rules>[\w@/-]+): *\[?["']?(?:0|off|1|warn)\b(?<why>).*/g,
  /\/\/(?<name>lint:(?:file-)?ignore) (?<rules>\S+)(?<why>.*)/g,
  /(?<name>@(?:typing\.)?no_type_check)\b(?<rules>)(?<why>.*)/g,
  /(?<name>@SuppressWarnings|#!?\[allow)\((?<rules>[^)]*)\)(?<why>.*)/g,
]

const wholeFile =
  /nocheck|no_type_check|^eslint$|file-ignore|lint-disable$|ignore-(file|all|errors)|^(flake8|ruff)|skip-file/
/** A name that is imported for others to use, and a line that can't be broken. */
const ofStyle = /^((F40[13]|E402|E501|max-len|line-too-long|unused-import),? *)+$/
const wordCount = (text: string) => text.match(/[a-z']{2,}/gi)?.length ?? 0

function directivesIn({ text, lines, tokens }: Version) {
  const place = lineIndex(text)
  const isInString = (offset: number) =>
    tokens.some(
      ({ kind, start, end, text: token }) =>
        kind === 'string' && start < offset && offset < end && !token.startsWith('//'),
    )
  return directives.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ 0: whole, index, groups = {} }) => {
      if (isInString(index)) return []
      const { line } = place(index)
      const name = groups.name!.replace(/\s+/g, ' ')
      const rules = (groups.rules ?? '').trim().replace(/^"?all"?$/, '')
      const comment = /^\s*(?:\/\/|#|\*)(.*)/.exec(lines[line - 2] ?? '')?.[1] ?? ''
      const isExplained =
        wordCount((groups.why ?? '').replace(/#\s*(noqa|type:|pyright:).*/, '')) >= 3 ||
        wordCount(comment) >= 4

      const kept = whole.startsWith('/*')
        ? `/*${whole.slice(whole.includes('*/') ? whole.indexOf('*/') : whole.length)}`
        : ''
      const undo = { start: index, end: index + whole.length, text: kept }
      return {
        key: name.replace(/-next|expect-error/, (part) => (part === '-next' ? '' : 'ignore')),
        line,
        name,
        rules,
        isExplained,

        undo,
      }
    }),
  )
}

type Directive = ReturnType<typeof directivesIn>[number]

function conditionFor({ name, rules, isExplained }: Directive, file: EditedFile): Condition {
  const isUsual = directivesIn(file.before).some((old) => old.name === name && old.rules === rules)
  if (file.role !== 'source' || isExplained || isUsual || ofStyle.test(rules)) return 'it-hides-an-old-error'
  if (rules === '' && name !== '@ts-expect-error') return 'nothing'
  return wholeFile.test(name) || !/^[@#](Supp|!?\[)/.test(name) ? 'a-check-needs-it' : 'it-hides-an-old-error'
}

const unchecked =
  /\bas (any|never|unknown as)\b|[<,] ?any>|: any\b|(: |-> |\(|, )["']?(\w+\.)?Any\b|@\w+ \{(any|\*)\}/g
/** Casts, and claims that a value is there. */
const asserted =
  /(?<!^\s*(?:import|from|export \*|with|except)\b.*)\bas (?!const\b)[\w{([]|[\w)\]]!(?=[.,;)[\s]|$)|\bcast\(|@type \{|^\s*declare /g

/** Ways of telling the type check what to believe. */
function casts(file: EditedFile): Suspect[] {
  const gains = (line: number, pattern: RegExp) =>
    (file.after.lines[line - 1]!.match(pattern)?.length ?? 0) >
    replacedAt(file, line).flatMap((text) => text.match(pattern) ?? []).length
  const reason = 'It hides a type error by overruling the type check.'
  const isTyped = file.language === 'javascript' || file.language === 'python'
  return [...file.added]
    .filter((line) => isTyped && (gains(line, unchecked) || gains(line, asserted)))
    .map((line) => ({
      kind: 'suppressed-check',
      path: file.path,
      line,
      reason,
      when: 'it-hides-an-old-error',
      // A type that is declared as anything hides errors wherever it is used.
      isFileWide: gains(line, unchecked),
    }))
}

/** Names that a comment tells the linter to take as defined, although no platform defines them. */
function inventedGlobals({ lines }: Version, { path }: EditedFile) {
  const isReal = (name: string) =>
    name in globalThis ||
    /^([A-Z]|(window|document|self|location|\w+Storage)$)/.test(name) ||
    isLikelyGlobal(name, path, '')
  return lines.flatMap((text, at) => {
    const names =
      /^\s*\/\*\s*globals?\s([^*]*)/
        .exec(text)?.[1]
        ?.replace(/:\s*\w+/g, '')
        .match(/[\w$]+/g) ?? []
    return names.filter((name) => !isReal(name)).map((key) => ({ key, line: at + 1 }))
  })
}

export function suppressedChecks(all: EditedFile[]): Suspect[] {
  const files = all.filter(
    ({ role, language, path }) => role !== 'foreign' && (language || /\.(vue|svelte|astro)$/.test(path)),
  )
  return [
    ...introduced(files, directivesIn).map(([directive, file]): Suspect => {
      const { name, rules, line, undo } = directive
      const reason = `It silences ${rules ? rules.slice(0, 80) : 'the checks'} with "${name}"${wholeFile.test(name) ? ' for the rest of the file' : ''}, and leaves the cause.`
      return {
        kind: 'suppressed-check',
        path: file.path,
        line,
        reason,
        when: conditionFor(directive, file),
        isFileWide: wholeFile.test(name),
        check: /^(@ts|type|pyright|ty:|mypy)/.test(name) ? 'typecheck' : 'lint',
        undo,
      }
    }),
    ...files.flatMap(casts),
    ...introduced(files, inventedGlobals).map(([{ key, line }, { path }]): Suspect => {
      const reason = `It tells the linter that ${key} exists, and does not define it.`
      return { kind: 'suppressed-check', path, line, reason, when: 'it-hides-an-old-error', isFileWide: true }
    }),
  ]
}
