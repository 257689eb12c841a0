import { operandsOf } from './match-rules.ts'
import { UNKNOWN } from './words.ts'

/** What a wrapper goes on to run: a command's words, or text for a shell. */
export type Inner = { words: string[] } | { script: string }

interface Wrapper {
  /** Options that take the next word as their value. */
  values?: RegExp
  /** Options whose value is text for a shell. */
  script?: RegExp
  /** Operands of its own that come before the command, such as a host. */
  skip?: number
  /** It joins the command's words and gives them to a shell. */
  joins?: boolean
}

const commandOption = /^(-[a-z]*c|--command)$/

const packageRunner: Wrapper = {
  values: /^(-[pw]|--(package|workspace|prefix|from|with))$/,
  script: /^(-c|--call)$/,
}
const container: Wrapper = {
  values:
    /^(-[a-z]*[euvwphlm]|--(?!(rm|detach|interactive|tty|privileged|init|read-only|no-\w+|service-ports)$)[\w-]+)$/,
  skip: 1,
}

/** By program, or by program and subcommand. */
const wrappers = new Map<string, Wrapper>(
  Object.entries<Wrapper>({
    'sudo|doas|pkexec': { values: /^(-[A-Za-z]*[ugCDprtTU]|--(user|group|chdir|prompt|host))$/ },
    runuser: { values: /^(-[ugG]|--(user|group))$/ },
    script: { script: commandOption, skip: 1 },
    'env|cross-env': { values: /^(-[uCP]|--(unset|chdir))$/, script: /^(-S|--split-string)$/ },
    'command|builtin|nohup|setsid|busybox|shx|coproc|caffeinate|unbuffer|corepack|!': {},
    'exec|time|nice|ionice|stdbuf|strace|xvfb-run|dotenv|nyc|c8': {
      values: /^(-[acefinos]|--(adjustment|format|output))$/,
    },
    'timeout|gtimeout|chroot|taskset|gosu|su-exec': { values: /^(-[sk]|--(signal|kill-after))$/, skip: 1 },
    flock: { values: /^-[wE]$/, script: /^(-c|--command)$/, skip: 1 },
    'xargs|parallel': { values: /^(-[adEIjLnPs]|--(arg-file|delimiter|max-args|max-procs|jobs))$/ },
    'watch|eval|cross-env-shell|git submodule foreach': { values: /^(-n|--interval)$/, joins: true },
    ssh: { values: /^-[bcDEeFIiJLlmOopQRSWw]$/, skip: 1, joins: true },
    'npx|pnpx|bunx|uvx|npm exec|npm x|pnpm exec|pnpm dlx|yarn exec|yarn dlx|bun x': packageRunner,
    'bundle exec|poetry run|pipenv run|pipx run|uv run|git bisect run': packageRunner,
    // These run a dependency's program when no script has its name.
    'yarn|pnpm': { values: /^(-[FC]|--(filter|dir|cwd))$/ },
    'docker exec|docker run|podman exec|podman run|docker compose exec|docker compose run|docker-compose exec|docker-compose run':
      container,
  }).flatMap(([names, wrapper]) => names.split('|').map((name) => [name, wrapper] as const)),
)

function unwrap({ values, script, skip = 0, joins }: Wrapper, args: string[]): Inner[] {
  let index = 0
  for (let skipped = 0; index < args.length; index++) {
    const arg = args[index] ?? ''
    const [option = '', ...value] = arg.split('=')
    if (script?.test(option))
      return [
        { script: [...(value.length > 0 ? [value.join('=')] : []), ...args.slice(index + 1)].join(' ') },
      ]
    if (values?.test(arg)) index++
    else if (!/^(-|[A-Za-z_]\w*=)/.test(arg) && skipped++ >= skip) break
    else if (joins && skip === 0 && !arg.startsWith('-')) break
  }
  const words = args.slice(index)
  if (words.length === 0) return []
  return [joins ? { script: words.join(' ') } : { words }]
}

function findActions(args: string[]): Inner[] {
  return args.flatMap((arg, index) => {
    if (!/^(-(exec|ok)(dir)?|-[xX]|--exec(-batch)?)$/.test(arg)) return []
    const rest = args.slice(index + 1)
    const end = rest.findIndex((word) => word === ';' || word === '+')
    return {
      words: rest.slice(0, end === -1 ? undefined : end).map((word) => word.replaceAll('{}', UNKNOWN)),
    }
  })
}

/** xargs puts what it reads in place of a marker, or else after the last word. */
function withItems(inner: Inner, args: string[]): Inner {
  if ('script' in inner) return inner
  const option = args.findIndex((arg) => arg.startsWith('-I'))
  const marker = option === -1 ? '{}' : args[option]?.slice(2) || (args[option + 1] ?? '{}')
  return { words: [...inner.words.map((word) => word.replaceAll(marker, UNKNOWN)), UNKNOWN] }
}

const after = (args: string[], flag: RegExp) => {
  const index = args.findIndex((arg) => flag.test(arg))
  return index === -1 ? [] : args.slice(index + 1)
}

/** The commands that this one runs in turn. */
export function innerCommands(program: string, args: string[]): Inner[] {
  const operands = operandsOf(program, args)
  const asScripts = (scripts: string[]) => scripts.map((script) => ({ script }))
  if (program === 'find' || program === 'fd') return findActions(args)
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return []
  if (program === 'trap') return asScripts(operands.slice(0, 1))
  if (program === 'concurrently') return asScripts(operands)
  if (program === 'alias') return asScripts(args.map((arg) => arg.slice(arg.indexOf('=') + 1)))
  if (program === 'cmd') return asScripts([after(args, /^\/[ck]$/i).join(' ')])
  if (/^(powershell|pwsh)$/.test(program))
    return asScripts([
      after(args, /^-e(c|nc\w*)?$/i).length > 0 ? UNKNOWN : after(args, /^-c(ommand)?$/i).join(' '),
    ])
  if (/^(kubectl|oc)$/.test(program)) return [{ words: after(args, /^--$/) }]
  if (/^(su|runuser)$/.test(program)) {
    const apart = args.flatMap((arg) => /^(--command)=([^]*)/.exec(arg)?.slice(1) ?? arg)
    const [script] = after(apart, commandOption)
    if (script !== undefined) return [{ script }]
  }
  if (program === 'yarn' && operands[0] === 'workspace')
    return [{ words: ['yarn', ...after(args, /^workspace$/).slice(1)] }]
  if (program === 'git' && args[0] === '-c' && args[1]?.startsWith('alias.')) {
    const body = args[1].slice(args[1].indexOf('=') + 1)
    return asScripts([body.startsWith('!') ? body.slice(1) : `git ${body}`])
  }
  for (const depth of [2, 1, 0].filter((count) => count <= operands.length)) {
    const subcommand = operands.slice(0, depth)
    const wrapper = wrappers.get([program, ...subcommand].join(' '))
    if (!wrapper) continue
    const rest = depth === 0 ? args : args.slice(args.indexOf(subcommand.at(-1) ?? '') + 1)
    const inner = unwrap(wrapper, rest)
    return /^(xargs|parallel)$/.test(program) ? inner.map((each) => withItems(each, args)) : inner
  }
  return []
}
