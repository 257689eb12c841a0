// An agent's settings name hooks, plugins and servers, and so do some logins. If it could write them, it could run
// anything the next time that the user starts it. So it gets copies, and only renewed tokens go back.
import { readdir, readFile, realpath, rename, stat, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import type { AgentAccess } from '../../core/outside-agent.ts'

const LARGEST_FILE = 5 * 1024 * 1024
const SETTINGS_FILE = /^\.?[^.]+$|\.(jsonc?|toml|ya?ml|md|env|ini|conf)$/
const INSTRUCTIONS_FOLDER = /^(agents?|commands?|skills?|rules|prompts)$/
const LOGIN_FILE = /auth|cred|token/i
const RENEWED_FIELD = /^((access|refresh)(_?token)?|id_?token|expir\w*|last_refresh)$/i

/** Holds the keys to much more than a model, whatever a program of that name may be. */
const NEVER =
  /^\.(config\/)?(ssh|gnupg|aws|azure|kube|docker|gcloud|gh|git|countersign|config|local)$|^\.local\/share\/(countersign|keyrings)$/

const baseFolders = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
}

export interface Settings {
  /** `path` is from the agent's home, and `source` is the user's own. */
  files: { path: string; source: string; bytes: Buffer }[]
  /** Shown read-only. */
  folders: { path: string; source: string }[]
}

function sourceOf({ path, movedBy }: AgentAccess['places'][number]): string {
  const moved = movedBy && process.env[movedBy]
  if (moved) return resolve(moved)
  for (const [variable, usual] of Object.entries(baseFolders)) {
    const base = process.env[variable]
    if (base && path.startsWith(`${usual}/`)) return join(base, path.slice(usual.length))
  }
  return join(homedir(), path)
}

/** The agent's settings and login. Its history, which is of other projects too, is left out. */
export async function readSettings({ places }: AgentAccess): Promise<Settings> {
  const settings: Settings = { files: [], folders: [] }
  async function add(path: string, source: string): Promise<void> {
    const stats = await stat(source).catch(() => null)
    const name = basename(path)
    if (stats?.isDirectory() && INSTRUCTIONS_FOLDER.test(name)) settings.folders.push({ path, source })
    if (stats?.isFile() && stats.size <= LARGEST_FILE && SETTINGS_FILE.test(name))
      settings.files.push({ path, source, bytes: await readFile(source) })
  }
  for (const place of places.filter(({ path }) => !NEVER.test(path))) {
    const source = sourceOf(place)
    const names = await readdir(source).catch(() => null)
    if (!names) await add(place.path, source)
    for (const name of names ?? []) await add(`${place.path}/${name}`, join(source, name))
  }
  return settings
}

/** Such as the variable that holds a provider's key. */
export const variablesNamedIn = ({ files }: Settings): string[] =>
  files.flatMap(({ bytes }) =>
    [...bytes.toString().matchAll(/(?:\{env:|\$\{|"\$|env_?[kK]ey"?\s*[:=]\s*")([A-Z_][A-Z\d_]*)/g)].flatMap(
      ([, name]) => name ?? [],
    ),
  )

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function withRenewed(ours: unknown, theirs: unknown, field = ''): unknown {
  if (isRecord(ours) && isRecord(theirs))
    return Object.fromEntries(
      Object.entries(ours).map(([name, value]) => [name, withRenewed(value, theirs[name], name)]),
    )
  const isToken = RENEWED_FIELD.test(field) && typeof ours === typeof theirs && typeof ours !== 'object'
  // Some agents run a value that starts with "!", or fill in one in braces.
  return isToken && /^\w[\w.~+/=:;|,-]*$/.test(String(theirs)) ? theirs : ours
}

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes))
  } catch {
    return null
  }
}

/** A provider may take a token back once it has given a new one, which would sign the user out. */
export async function keepRenewedLogin(
  { path, source, bytes }: Settings['files'][number],
  now: Buffer,
): Promise<void> {
  const before = LOGIN_FILE.test(basename(path)) ? parsed(bytes) : null
  const renewed = JSON.stringify(withRenewed(before, parsed(now)), null, 2)
  if (renewed === JSON.stringify(before, null, 2)) return
  // The user's own agent may have renewed it, or signed out, in the meantime.
  if (!(await readFile(source).catch(() => null))?.equals(bytes)) return
  const file = await realpath(source)
  await writeFile(`${file}.renewed`, renewed, { mode: 0o600 })
  await rename(`${file}.renewed`, file)
}
