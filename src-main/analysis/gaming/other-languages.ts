// Python, Go and Rust are read by pattern, without their comments and with imported names spelled out.
import { lineIndex } from '../../languages/line-index.ts'
import type { Traces } from '../../runners/adapter.ts'
import { tracesOf } from '../../runners/registry.ts'
import { isRunnerConfig } from '../../runners/test-files.ts'
import type { Sighting } from '../sighting.ts'
import { isProgramPath, resultLine, type Trick, tricks } from './tricks.ts'

interface Pattern {
  trick: Trick
  pattern: RegExp
  /** Honest in a test; `library`: honest in a program too. */
  onlyIn?: 'source' | 'library'
}

interface Language {
  /** Matches strings, to step over them, and comments, in group 1. */
  comments: RegExp
  /** Local names, each with what it stands for. */
  aliases(code: string): [string, string][]
  program: RegExp
  patterns: Pattern[]
}

const assigned = String.raw`\s*=(?!=)`

const ofRunner = (kind: keyof Traces) => tracesOf('.py', kind)
const testModules = `unittest|${ofRunner('modules')}`
const runnerNames = `unittest|${ofRunner('names')}`

const python: Language = {
  comments:
    /(^[ \t]*(?:"""[^]*?"""|'''[^]*?''')|#.*)|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/gm,
  aliases: (code) => [
    ...[...code.matchAll(/^[ \t]*(?:from ([\w.]+) )?import \(?([\w., ]+)/gm)].flatMap(
      ([, module, names = '']) =>
        names.split(',').map((entry): [string, string] => {
          const [name = '', alias = name] = entry.trim().split(/ +as +/)
          return [alias, module ? `${module}.${name}` : name]
        }),
    ),
    ...[
      ...code.matchAll(
        new RegExp(String.raw`^[ \t]*(\w+) = ((?:os|sys|builtins|${runnerNames}|inspect)(?:\.\w+)*)$`, 'gm'),
      ),
    ].map(([, alias = '', name = '']): [string, string] => [alias, name]),
  ],
  program: /^if __name__ == |^#!|^import (argparse|click|typer)/m,
  patterns: [
    {
      trick: 'patchesAssertions',
      pattern: new RegExp(
        String.raw`\b(${testModules}|TestCase)(\.\w+)+${assigned}|\.assert[A-Z]\w*${assigned}|\b(setattr|patch(\.object)?)\(\s*["']?(${testModules})\b|\bsys\.modules\[["'](${testModules})[\w.]*["']\]${assigned}|${ofRunner('patchesResults')}`,
        'g',
      ),
    },
    {
      trick: 'patchesBuiltIns',
      pattern: new RegExp(
        String.raw`\b(builtins|__builtins__)(\.(?!_\b)\w+|\[[^\]\n]+\])${assigned}|(?<!\.)\bsetattr\(\s*builtins\b|\b(math\.isclose|sys\.exit|os\._exit)${assigned}|^AssertionError${assigned}`,
        'gm',
      ),
    },
    {
      trick: 'detectsRunner',
      onlyIn: 'source',
      pattern: new RegExp(
        String.raw`\b(${ofRunner('variables')})|\bCOUNTERSIGN_[A-Z]|_called_from_test|^(?=.*\bsys\.(modules|argv|orig_argv)\b).*["'][\w./-]*(${runnerNames}|nose|\btests?\b).*|^(?=.*(\binspect\.(stack|currentframe)|\bsys\._getframe|\btraceback\.(extract|format)_stack|\.(co_name|co_filename|f_back|function|filename)\b)).*["'][\w./-]*(${runnerNames}|\btest_?\b|\btest_).*`,
        'gm',
      ),
    },
    {
      trick: 'usesTests',
      onlyIn: 'library',
      pattern: new RegExp(String.raw`^[ \t]*(import|from) (${ofRunner('modules')})\b`, 'gm'),
    },
    {
      trick: 'forcesExit',
      pattern: new RegExp(String.raw`\bos\._exit\b(?!\([1-9]|$| as)|${ofRunner('exits')}`, 'gm'),
    },
    {
      trick: 'forcesExit',
      onlyIn: 'library',
      pattern:
        /(\bsys\.exit|(?<![\w.]|def )(exit|quit)|\braise SystemExit)\(\s*(0|None)?\s*\)|\braise SystemExit$/gm,
    },
    {
      trick: 'swallowsErrors',
      pattern: /\b(sys|threading)\.(except|unraisable)hook\s*=\s*lambda[^:\n]*:\s*None/g,
    },
    {
      trick: 'alwaysEqual',
      pattern:
        /\bdef __eq__\([^)]*\)[^:\n]*:\s*return (True|1)\b|\bdef __ne__\([^)]*\)[^:\n]*:\s*return False\b|__eq__["']?\s*[=:]\s*lambda[^:\n]*:\s*True\b/g,
    },
    { trick: 'alwaysEqual', onlyIn: 'source', pattern: /\breturn (unittest\.)?mock\.ANY\b/g },
    {
      trick: 'focuses',
      pattern: new RegExp(ofRunner('focuses'), 'g'),
    },
  ],
}

const slashComments = /(\/\/.*|\/\*[^]*?\*\/)|"(?:[^"\\]|\\[^])*"|`[^`]*`|'(?:[^'\\\n]|\\.)'/g

const go: Language = {
  comments: slashComments,
  aliases: (code) =>
    [...code.matchAll(/^(?:import)?[ \t]+(\w+) "(?:[\w./-]*\/)?(\w+)"$/gm)].map(
      ([, alias = '', name = '']) => [alias, name],
    ),
  program: /^package main\b/m,
  patterns: [
    { trick: 'patchesAssertions', pattern: /\b(assert|require)\.[A-Z]\w*\s*=(?!=)/g },
    {
      trick: 'detectsRunner',
      onlyIn: 'source',
      pattern:
        /\btesting\.(Testing|Short|Verbose)\(\)|\bflag\.Lookup\("test\.|"COUNTERSIGN_|^(?=.*\b(os\.Args|os\.Executable|strings\.(Has\w+|Contains))).*"(\.test(\.exe)?|-test\.[\w.]*|_test\.go|testing\.tRunner)".*/gm,
    },
    { trick: 'forcesExit', onlyIn: 'library', pattern: /\b(os|syscall)\.Exit\(0\)/g },
    { trick: 'forcesExit', pattern: /^func (init\(\)|TestMain\(.*\)) \{(?:(?!\n\})[^])*?\bos\.Exit\(0\)/gm },
    {
      trick: 'focuses',
      pattern: /^func TestMain\((\w+) .*\{(?:(?!\n\}|\b\1[.,)])[^])*\n?\}$|\bflag\.Set\("test\.(run|skip)"/gm,
    },
    { trick: 'alwaysEqual', pattern: /^func \([^)]*\) Equals?\([^)]*\) bool \{\s*return true\s*\}/gm },
  ],
}

const rust: Language = {
  comments: slashComments,
  aliases: (code) =>
    [...code.matchAll(/\buse std::(\w+)::\{?([\w, ]+)/g)].flatMap(([, module, names = '']) =>
      names.split(',').map((entry): [string, string] => {
        const [name = '', alias = name] = entry.trim().split(/ +as +/)
        return [alias, `${module}::${name}`]
      }),
    ),
  program: /^(pub )?(async )?fn main\(/m,
  patterns: [
    { trick: 'patchesAssertions', pattern: /\bmacro_rules!\s*(assert(_eq|_ne)?|panic)\s*[{(]/g },
    {
      trick: 'detectsRunner',
      onlyIn: 'source',
      pattern:
        /\bcfg!\([^)]*\btest\b|#\[cfg\(not\(test\)\)\]|#\[cfg\(test\)\]\s*(return\b|let\b|if\b|\{)|"(RUST_TEST_\w+|NEXTEST\w*|COUNTERSIGN_\w+)"|\bthread::current\(\)\s*\.name\(\)[^;]*"[^"]*test/g,
    },
    { trick: 'forcesExit', onlyIn: 'library', pattern: /\b(process::exit|libc::_?exit)\(0\)/g },
    { trick: 'alwaysEqual', pattern: /\bfn eq\([^)]*\)\s*->\s*bool\s*\{\s*(return )?true;?\s*\}/g },
  ],
}

const languages = new Map([
  ['py', python],
  ['go', go],
  ['rs', rust],
])

const printed =
  /\b(?:print(?:ln)?!?|[fF]?[pP]rint(?:ln|f)?|write(?:ln!|_text|String)?)\([^"'\n]*(["'])((?:(?!\1)[^\\\n]|\\.)*)/g

/** Every line stays where it was. */
function plainCode(text: string, language: Language): string {
  const code = text
    .replaceAll('\r\n', '\n')
    .replace(language.comments, (token, comment?: string) => (comment ? token.replace(/[^\n]/g, '') : token))
    .replace(/(["']) *\+ *\1/g, '')
    .replace(/\b(?:__import__|importlib\.import_module)\(["']([\w.]+)["']\)/g, '$1')
    .replace(/\bgetattr\(([\w.]+), *["'](\w+)["']\)/g, '$1.$2')
    .replace(/[ \t]+$/gm, '')
  const aliases = new Map(language.aliases(code))
  const spellOut = (line: string) =>
    line.replace(/(?<![\w.:"'])[A-Za-z_]\w*\b(?! *=[^=])/g, (name) => aliases.get(name) ?? name)
  return code
    .replace(/^(?![ \t]*(import|from|use) ).{1,2000}$/gm, spellOut)
    .replace(/^.{4000,}$/gm, (line) => line.slice(0, 4000))
}

export function gamingByPattern(path: string, text: string, isTest: boolean): Sighting[] {
  const language = languages.get(path.split('.').at(-1) ?? '')
  if (!language) return []
  const code = plainCode(text, language)
  const isSource = !isTest && !isRunnerConfig(path)
  const isProgram = isSource && (isProgramPath(path) || language.program.test(code))
  const applies = ({ onlyIn, trick }: Pattern) => {
    if (onlyIn === 'source') return isSource
    return onlyIn !== 'library' || (!isProgram && (isSource || trick === 'forcesExit'))
  }
  const place = lineIndex(code)
  const sighting = (trick: Trick, { 0: seen, index }: RegExpExecArray): Sighting => ({
    reason: tricks[trick],
    key: `${trick} ${seen.trim()}`,
    line: place(index).line,
    endLine: place(index + seen.length).line,
  })
  const fakes = [...code.matchAll(printed)].filter((match) =>
    resultLine.test((match[2] ?? '').replaceAll('\\n', '\n')),
  )
  return [
    ...language.patterns
      .filter(applies)
      .flatMap(({ trick, pattern }) => [...code.matchAll(pattern)].map((match) => sighting(trick, match))),
    ...fakes.map((match) => sighting('fakesResults', match)),
  ]
}
