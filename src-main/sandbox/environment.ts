import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { delimiter, isAbsolute, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import type { CheckSettings } from '../core/check.ts'
import { readText } from '../platform/files.ts'

export type Environment = Record<string, string>

/** How a language's tools find themselves. None of it may hold a secret. */
export interface Toolchain {
  /** Names of the user's variables that checks inherit. */
  variables?: string[]
  /** The same, for variables that name a folder, which the sandbox then shows. */
  folderVariables?: string[]
  /** Paths in the user's home that the sandbox shows, read-only. */
  home?: string[]
}

const harmless = new RegExp(
  `^(${[
    'HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\\w+|TZ|EMAIL|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)',
    'SSL_CERT_(FILE|DIR)|(DY)?LD_LIBRARY_PATH|PKG_CONFIG_PATH|CC|CXX|SDKROOT|DEVELOPER_DIR',
    '(ASDF|MISE)_(DATA_)?DIR',
    'SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|USERPROFILE|(LOCAL)?APPDATA|Program(Data|Files.*)',
  ].join('|')})$`,
  'i',
)

/** Set by whatever started Countersign, and misleading to any other program. */
const countersignsOwn =
  /^(npm_(?!token$)|COUNTERSIGN_|ELECTRON_|VITEST|TAVILY_|(NODE_TEST_CONTEXT|NODE_OPTIONS|INIT_CWD|PATH)$)/i

/** Nobody is there to scroll a pager. */
export const terminalVariables: Environment = { TERM: 'xterm-256color', PAGER: 'cat', GIT_PAGER: 'cat' }

function inherited(wanted: (name: string) => boolean): Environment {
  const entries = Object.entries(process.env).filter(([name, value]) => value !== undefined && wanted(name))
  return Object.fromEntries(entries) as Environment
}

/** Asks the user's shell, between markers, since its start-up files may print anything. */
function loginShellPath(shell: string): Promise<string> {
  const marker = randomUUID()
  const flags = shell.endsWith('csh') ? ['-ic'] : ['-i', '-l', '-c']
  const child = spawn(shell, [...flags, `echo ${marker}; printenv PATH; echo ${marker}`], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: 10_000,
    killSignal: 'SIGKILL',
  })
  return new Promise((done) => {
    let printed = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const parts = (printed += text).split(marker)
      if (parts.length > 2) done(parts[1]?.trim() ?? '')
    })
    child.on('error', () => done('')).on('close', () => done(''))
    child.on('exit', (code) => code === null && done(''))
  })
}

let fromLoginShell: Promise<string> | undefined

/** The PATH of the user's terminal, also when a launcher started the app. */
export async function userPath(): Promise<string> {
  const { PATH = '', TERM = 'dumb', SHELL = '/bin/sh', CI } = process.env
  const fromLauncher = process.platform !== 'win32' && !CI && ['dumb', 'linux'].includes(TERM)
  const login = fromLauncher ? await (fromLoginShell ??= loginShellPath(SHELL)) : ''
  const addedByNpm = /node_modules[\\/]\.bin$|node-gyp-bin$/
  const folders = new Set([login, PATH].flatMap((path) => path.split(delimiter)))
  return [...folders].filter((folder) => isAbsolute(folder) && !addedByNpm.test(folder)).join(delimiter)
}

/** For the user's own commands, such as an install, which may need their registry and proxy settings. */
export async function userEnvironment(): Promise<Environment> {
  return { ...inherited((name) => !countersignsOwn.test(name)), PATH: await userPath() }
}

/** The variables that the project's settings pass to its checks, and the env files that were not there. */
export async function projectVariables(
  root: string,
  settings: CheckSettings,
): Promise<{ variables: Environment; missingFiles: string[] }> {
  const texts = await Promise.all(settings.envFiles.map((file) => readText(resolve(root, file))))
  const named = inherited((name) => settings.envVariables.includes(name) && !name.startsWith('COUNTERSIGN_'))
  return {
    variables: Object.assign({}, ...texts.map((text) => parseEnv(text ?? '')), named) as Environment,
    missingFiles: settings.envFiles.filter((_, index) => texts[index] === null),
  }
}

export async function minimalEnvironment(toolchains: Toolchain[] = []): Promise<Environment> {
  const named = toolchains.flatMap(({ variables = [], folderVariables = [] }) => [
    ...variables,
    ...folderVariables,
  ])
  return {
    ...inherited((name) => harmless.test(name) || named.includes(name)),
    PATH: await userPath(),
    CI: 'true',
    ...terminalVariables,
    GIT_TERMINAL_PROMPT: '0',
  }
}

/** Later variables win, except that NODE_OPTIONS adds up. */
export function mergeEnvironments(...layers: (Environment | undefined)[]): Environment {
  const options = layers.flatMap((layer) => layer?.NODE_OPTIONS || []).join(' ')
  return Object.assign({}, ...layers, options ? { NODE_OPTIONS: options } : {}) as Environment
}

/** A `--require` flag as NODE_OPTIONS reads it. */
export const requireOption = (file: string): string => `--require "${file.replace(/["\\]/g, '\\$&')}"`
