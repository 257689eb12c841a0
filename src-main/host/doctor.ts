// Not a use case: it has to answer when the store can't be opened or nobody can sign in.
import { execFile } from 'node:child_process'
import { tmpdir } from 'node:os'
import { promisify } from 'node:util'
import { messageOf, Refusal } from '../core/refusal.ts'
import { count } from '../core/words.ts'
import { type Credentials, ensureActors, signIn } from '../gate/identity.ts'
import { unpacked } from '../platform/app-files.ts'
import { defaultHome } from '../platform/home.ts'
import { minimalEnvironment } from '../sandbox/environment.ts'
import { runInPty, shellArgv } from '../sandbox/pty.ts'
import { sandboxStatus } from '../sandbox/sandbox.ts'
import { Keys } from '../secrets/keys.ts'
import { takeSnapshot } from '../store/audit/snapshot.ts'
import { endIsSound } from '../store/audit/verify.ts'
import { openStore, type Store } from '../store/store.ts'
import { Connection } from '../team/connection.ts'
import type { ModelOverride } from '../workstation/context.ts'
import { howToSetModel, settingsOf } from '../workstation/settings/current.ts'

/** One thing that Countersign uses. If it is not there, `detail` says what that costs and how to get it. */
export interface Diagnosis {
  name: string
  ok: boolean
  /** A review in the terminal can't do without it. */
  required: boolean
  detail: string
}

/** `look` describes what it found, or throws. A Refusal carries its own advice. */
export async function diagnose(
  name: string,
  { required = false, advice = '' },
  look: () => string | Promise<string>,
): Promise<Diagnosis> {
  try {
    return { name, ok: true, required, detail: await look() }
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]?.replace(/\.$/, '')
    const detail = error instanceof Refusal ? error.message : `${advice} (${cause})`.trim()
    return { name, ok: false, required, detail }
  }
}

export function missing(advice: string): never {
  throw new Refusal('unavailable', advice)
}

async function versionOf(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ['--version'], { cwd: tmpdir(), windowsHide: true })
  return /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? stdout.trim()
}

async function tryTerminal(): Promise<string> {
  const { exitCode } = await runInPty(
    { argv: shellArgv('exit 0'), cwd: tmpdir(), env: await minimalEnvironment() },
    { signal: new AbortController().signal, timeLimitMs: 30_000, onData: () => {} },
  )
  if (exitCode !== 0) throw new Error('a shell did not run in it')
  return 'A shell runs in a pseudo-terminal'
}

const shipped = {
  required: true,
  advice: `Its binary for ${process.platform} ${process.arch} does not run. Install Countersign again on this computer, with its optional dependencies.`,
}

const diagnoseTools = () =>
  Promise.all([
    diagnose('ripgrep', shipped, async () => versionOf(unpacked((await import('@vscode/ripgrep')).rgPath))),
    diagnose('oxlint', shipped, async () => {
      const { oxlintVersion } = await import('../analysis/linters/oxlint.ts')
      const problem = await (await import('../languages/syntax-error.ts')).syntaxError('empty.js', null, '')
      if (problem) throw new Error(problem.message)
      return oxlintVersion()
    }),
    diagnose('Terminal', shipped, tryTerminal),
    diagnose('Sandbox', {}, async () => {
      const { kind, problem } = await sandboxStatus()
      return problem ? missing(problem) : kind
    }),
    diagnose('git', { advice: 'Install git to review or propose a range of commits.' }, () =>
      versionOf('git'),
    ),
  ])

async function teamServerOf(store: Store) {
  const keys = new Keys(defaultHome(), undefined)
  const connection = new Connection({ store, keys, onChange() {}, onReturn() {} })
  await connection.restore()
  return (await connection.status()).server
}

const diagnoseContents = (store: Store, credentials: Credentials, override: ModelOverride) =>
  Promise.all([
    diagnose('Audit log', { required: true }, async () => {
      const snapshot = await takeSnapshot(store)
      return (await endIsSound(store, snapshot))
        ? `${count(snapshot.lastSeq, 'event')}; "countersign audit verify" checks each one`
        : missing('It does not end where it should. "countersign audit verify" names the first wrong event.')
    }),
    diagnose('Actor', {}, async () => {
      const server = await teamServerOf(store)
      if (server && !server.tokenPlace)
        missing(`The command line needs a token from ${server.url} in COUNTERSIGN_TOKEN.`)
      if (server) return `The owner of the token for ${server.url}, which was not contacted`
      const { id, role, demo } = await signIn(store, credentials)
      return `${id} (${role}${demo ? ', demo identity' : ''})`
    }),
    diagnose('Model', {}, async () => {
      const stored = (await settingsOf({ store })).model
      const { baseUrl = stored?.baseUrl, model = stored?.model } = override
      return baseUrl && model
        ? `${model} at ${URL.parse(baseUrl)?.host ?? baseUrl}, which was not contacted`
        : missing(`None is set, so only the built-in engines run. ${howToSetModel('cli')}`)
    }),
  ])

async function diagnoseStore(credentials: Credentials, model: ModelOverride): Promise<Diagnosis[]> {
  let contents: Diagnosis[] = []
  const opened = await diagnose('Store', shipped, async () => {
    const store = await openStore({ home: defaultHome() })
    try {
      await ensureActors(store, false)
      contents = await diagnoseContents(store, credentials, model)
      return store.location
    } finally {
      await store.close()
    }
  })
  return [opened, ...contents]
}

/** Tries each part for real, and makes no network request. */
export async function diagnoseService(credentials: Credentials, model: ModelOverride): Promise<Diagnosis[]> {
  return (await Promise.all([diagnoseTools(), diagnoseStore(credentials, model)])).flat()
}
