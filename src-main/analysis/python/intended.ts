import type { Problem } from '../problem.ts'

/** What Python, IPython or a packager defines, and ruff can't know of without the file's name. */
const implicitNames = /^(__path__|get_ipython|WindowsError|__IPYTHON__|reveal_type)$/
const python2Names = /^(unicode|basestring|long|xrange|unichr|raw_input|file|buffer|cmp|execfile|reload)$/
const asksForVersion = /\b(version_info|PY[23]\w*|is_py[23]\w*|NameError)\b/
/** Build tools and servers run these with names of their own. */
const runByTool = /(^|\/)(conf|\w*_config|\w+\.conf)\.py$/
const plainString = String.raw`[rbu]?("""[^]*?"""|"[^"\n]*"|'[^'\n]*')\s*`

/** From `offset`, in a function's parameters, to the end of its body. */
function restOfFunction(text: string, offset: number): string {
  const heads = [...text.slice(Math.max(0, offset - 5000), offset).matchAll(/^([ \t]*)(async +)?def /gm)]
  const depth = heads.at(-1)?.[1]?.length ?? 0
  const rest = text.slice(offset, offset + 20_000)
  return rest.split(new RegExp(String.raw`\n[ \t]{0,${depth}}[^\s)#]`))[0]!
}

/** A default that is only read is as good as a constant. */
function changesDefault({ start }: Problem, text: string): boolean {
  const name = /(\w+)\s*(:[^=\n]*)?=\s*$/.exec(
    text
      .slice(Math.max(0, start - 200), start)
      .split(/[(,]\s*(?=\w+\s*[:=])/)
      .at(-1)!,
  )?.[1]
  if (!name) return true
  const changes = String.raw`(?<![\w.])${name}(\.(append|extend|insert|add|update|setdefault|pop\w*|remove|discard|clear|sort)\(|\[.*\]\s*[-+|]?=(?!=)|\s*[+|]=)`
  const keeps = String.raw`(\breturn|\.\w+\s*(:[^=\n]*)?=)\s*${name}\s*(#|$)`
  return new RegExp(`${changes}|${keeps}`, 'm').test(restOfFunction(text, start))
}

/** Names of tables can't be parameters, and nor can a row of placeholders, so only a value that is joined in counts. */
function joinsValue(query: string): boolean {
  if (/%%s|quote\w*\(|placeholders?\b|\.join\(\s*\[?['"](\?|%s)['"]/i.test(query)) return false
  const slot = /['"]\s*%\s*[\w({]/.test(query) ? String.raw`%(\(\w+\))?s` : String.raw`\{|['"]\s*\+`
  return new RegExp(String.raw`([=<>]|\bLIKE|\b(IN|VALUES)\s*\(([^()]*,)?)\s*['"%\\]*(${slot})`, 'i').test(
    query,
  )
}

/** Cases that a rule reports and that authors write on purpose. */
export function isIntended(problem: Problem, path: string, text: string): boolean {
  const { rule, start, end, message } = problem
  const seen = text.slice(start, end)
  const before = text.slice(Math.max(0, start - 300), start)
  const after = text.slice(end, end + 300)
  const line = before.slice(before.lastIndexOf('\n') + 1) + text.slice(start).split('\n', 1)[0]
  if (rule.startsWith('ruff/S') && /#\s*nosec\b/.test(line)) return true
  switch (rule.replace('ruff/', '')) {
    case 'syntax-error':
      // Templates that a generator fills in are not meant to parse as they are.
      return /\{%|\{\{ ?\w+[.|]\w+.*\}\}/.test(line) || path.includes('{{')
    case 'F821':
      return (
        implicitNames.test(seen) ||
        (python2Names.test(seen) && asksForVersion.test(text)) ||
        (runByTool.test(path) && /^(tags|c|get_config)$/.test(seen)) ||
        /\bglobals\(\)(\.update\(|\[.*\] *=[^=])/.test(text)
      )
    case 'F822':
      // A package may list its modules, and a module may make names on demand.
      return path.endsWith('__init__.py') || /\bdef __getattr__\(\w+[:)]|\bglobals\(\)/.test(text)
    case 'F811':
      // Importing a name twice is harmless.
      return !/\b(def|class)\s+$/.test(before)
    case 'B006':
      return !changesDefault(problem, text)
    case 'B015':
      // It is there to see whether it raises.
      return /\b(try|with .*[rR]aises.*):\s*$/.test(before)
    case 'B023':
      // Most such functions are called before the loop moves on. One that is stored is not.
      return !/(\.(append|add|connect|submit)\(|\] *= *|\[\s*|\b(command|target|callback|on_\w+)=)lambda\b/.test(
        line,
      )
    case 'PLE0605':
      return /=\s*[\w.]+\s*\+/.test(line)
    case 'PLE2502':
      // Marks of direction belong in Arabic or Hebrew text. Only overrides and isolates reorder code.
      return !/[\u202A-\u202E\u2066-\u2069]/.test(line)
    case 'T100':
      return message.startsWith('Import')
    case 'S102':
    case 'S307':
      return (
        new RegExp(String.raw`^(eval|exec)\(\s*(compile\(|${plainString}[,)])`).test(seen + after) ||
        /(^|\/)setup\.py$/.test(path)
      )
    case 'S602':
    case 'S605':
      return message.includes('seems safe')
    case 'S608':
      return !joinsValue(seen)
    default:
      return false
  }
}
