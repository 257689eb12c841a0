// Shell text inside files of other kinds.
import { parseJson } from '../../core/json.ts'
import { lineIndex } from '../../languages/line-index.ts'

export interface Script {
  text: string
  /** The line of the file on which it starts. */
  line: number
  /** What runs it, where that changes its meaning: `clean` and `postinstall` are not the same script. */
  name?: string
}

const quoted = (words: unknown[]) =>
  words.map((word) => `'${String(word).replaceAll("'", String.raw`'\''`)}'`).join(' ')

export function packageScripts(text: string): Script[] {
  const place = lineIndex(text)
  const manifest = parseJson(text) as { scripts?: Record<string, unknown> } | null | undefined
  const pairs = text.matchAll(/("(?:[^"\\\n]|\\.)*")(?:\s*:\s*("(?:[^"\\\n]|\\.)*"))?/g)
  return [...pairs].flatMap((pair) => {
    const [name, script] = [parseJson(pair[1] ?? ''), parseJson(pair[2] ?? '')]
    if (typeof name !== 'string' || typeof script !== 'string') return []
    // A patch without its project shows only a part of the file, in which any value of several words may be a script.
    const isScript = manifest
      ? manifest.scripts?.[name] === script
      : /^[a-z].* /.test(script) && !/^(description|author)$/.test(name)
    return isScript ? { text: script, line: place(pair.index).line, name } : []
  })
}

/** Matches of a pattern that starts a line, each with the lines that a backslash joins to it. */
function instructions(text: string, start: RegExp): Script[] {
  const place = lineIndex(text)
  const pattern = new RegExp(String.raw`${start.source}((?:\\\n(?:[ \t]*#.*\n)*|.)*)`, 'gim')
  return [...text.matchAll(pattern)].map((match) => ({
    text: match.at(-1) ?? '',
    line: place(match.index).line,
  }))
}

const makeDefaults = {
  MAKE: 'make',
  RM: 'rm -f',
  CC: 'cc',
  CXX: 'c++',
  AR: 'ar',
  CURDIR: '.',
  '@': 'target',
  '<': 'source',
  '^': 'sources',
}

export function makeRecipes(text: string): Script[] {
  const variables = new Map(Object.entries(makeDefaults))
  const defined = new Set<string>()
  for (const [, name = '', operator, value = ''] of text.matchAll(
    /^(?:export |override )?(\w+)[ \t]*([:?+!]*=)[ \t]*(.*)/gm,
  )) {
    const isCertain = !defined.has(name) && operator !== '!=' && !value.endsWith('\\')
    variables.set(name, isCertain ? value.replace(/\s*#.*/, '') : '$$UNKNOWN')
    defined.add(name)
  }
  const expand = (recipe: string, depth = 0): string =>
    recipe.replace(
      /\$(?:\$|[({]((?:[^(){}]|\([^()]*\))*)[)}]|(.))/g,
      (found, long?: string, short?: string) => {
        if (found === '$$') return '$'
        if (long?.startsWith('shell ')) return `$(${expand(long.slice('shell '.length), depth + 1)})`
        const value = variables.get(long ?? short ?? '')
        return value === undefined || depth > 4 ? '${UNKNOWN}' : expand(value, depth + 1)
      },
    )
  const recipes = instructions(text, /^(?:\t|[\w./-]+[ \t]*:[^=;\n]*;)/)
  const whileReading = instructions(text, /^[^\t#\n][^\n]*?(?:\$\(shell |(?<=^\w+[ \t]*)!=)/).map(
    (script) => ({
      ...script,
      text: /^(?:[^()]|\([^()]*\))*/.exec(script.text)?.[0] ?? '',
    }),
  )
  return [...recipes, ...whileReading].map((script) => ({
    ...script,
    text: expand(script.text).replace(/^[\s@+-]+/, ''),
  }))
}

/** Emptying a package manager's cache in the image being built is routine, and loses nothing. */
const cacheCleaning =
  /\brm -[rf]+( +(\/var\/(lib\/apt\/lists|cache)|\/tmp|\/var\/tmp|\/root\/\.(cache|npm))\/?[\w/*-]*)+(?=\s*($|&&|;|\\))/g

export function dockerfileCommands(text: string): Script[] {
  const lines = text.split('\n')
  const start = /^[ \t]*(?:ONBUILD[ \t]+|HEALTHCHECK[ \t].*?)?(?:RUN|CMD|ENTRYPOINT)[ \t]+(?:--\S+[ \t]+)*/
  return instructions(text, start).map(({ text: command, line }) => {
    const words = parseJson(command.replaceAll('\\\n', ''))
    if (Array.isArray(words)) return { text: quoted(words), line }
    const delimiter = /<<-?["']?(\w+)/.exec(command)?.[1]
    const end = lines.findIndex((other, index) => index >= line && other.replace(/^\t+/, '') === delimiter)
    const body = lines.slice(line, end + 1)
    const script = command.startsWith('<<') ? ['', ...body.slice(0, -1)] : [command, ...body]
    return {
      text: script
        .join('\n')
        .replace(/^[ \t]*#.*/gm, '\\')
        .replace(cacheCleaning, 'true'),
      line,
    }
  })
}

const stepKey = /^(run|(before_|after_)?(script|install)|commands?|cmds?|entrypoint|bash|entry)$/

/** The steps of CI pipelines, task runners, git hooks and containers. */
export async function yamlSteps(text: string): Promise<Script[]> {
  const { isAlias, isScalar, isSeq, parseAllDocuments, visit } = await import('yaml')
  const place = lineIndex(text)
  const scripts: Script[] = []
  for (const document of parseAllDocuments(text, { uniqueKeys: false })) {
    const scriptsIn = (value: unknown, depth: number): Script[] => {
      const node = isAlias(value) ? value.resolve(document) : value
      if (isSeq(node) && depth < 3) return node.items.flatMap((item) => scriptsIn(item, depth + 1))
      if (!isScalar(node) || typeof node.value !== 'string') return []
      const line = place(node.range?.[0] ?? 0).line + (node.type?.startsWith('BLOCK') ? 1 : 0)
      return [{ text: node.value.replace(/\$?\{\{.*?\}\}|<< ?\w+\.[\w.-]+ ?>>/g, '${UNKNOWN}'), line }]
    }
    visit(document, {
      Pair(_, { key, value }, ancestors) {
        if (!isScalar(key) || !stepKey.test(String(key.value))) return
        // An action's inputs, such as the JavaScript that github-script takes, are not shell.
        const owner = ancestors.at(-2)
        if (key.value === 'script' && owner && 'key' in owner && String(owner.key) === 'with') return
        const found = scriptsIn(value, 0)
        const isArgumentList = isSeq(value) && /^(command|entrypoint)$/.test(String(key.value))
        if (isArgumentList && found[0])
          scripts.push({ text: quoted(found.map((word) => word.text)), line: found[0].line })
        else scripts.push(...found)
      },
    })
  }
  return scripts
}

export function jenkinsSteps(text: string): Script[] {
  const place = lineIndex(text)
  const steps = text.matchAll(/\bsh[ (]+(?:script: *)?('''|"""|'|")([^]*?)\1/g)
  return [...steps].map((step) => ({ text: step[2] ?? '', line: place(step.index).line }))
}
