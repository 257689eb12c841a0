// A hook gains a marked block and keeps its file, since hook managers go by a script's name and folder.
import { chmod, lstat, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { nullIfMissing } from '../missing.ts'

export const gitHooks = ['pre-commit', 'pre-push'] as const
export type GitHook = (typeof gitHooks)[number]

/** Holds the name of a hook whose proof is someone else's to run. */
export const HANDLED = 'COUNTERSIGN_HOOK'

const ASIDE = '.before-countersign'
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k|a)?sh\b.*\n/

/** The key in the clone's own git config that holds the command. So a script that is shared names no path. */
export const commandKey = (hook: string): string => `countersign.${hook}.command`

export const marked = (hook: GitHook, lines: string[]): string =>
  [
    `# countersign: begin. "countersign hooks remove ${hook}" takes this out.`,
    ...lines,
    '# countersign: end\n',
  ].join('\n')

export const withoutBlock = (text: string, hook: GitHook): string =>
  text.replace(new RegExp(`^# countersign: begin.* ${hook}"[^]*?^# countersign: end\\r?\\n`, 'm'), '')

export const wanted = (hook: GitHook): string =>
  `[ "\${${HANDLED}-}" != ${hook} ] && countersign=$(git config --local ${commandKey(hook)})`

/** Runs the rest of the script first, so that what is proved is what its formatters leave. */
function blockFor(hook: GitHook, runner: string): string {
  const fed = hook === 'pre-push' ? 'printf %s "${updates%.}" | ' : ''
  return marked(hook, [
    `if ${wanted(hook)}; then`,
    ...(fed ? ['  updates=$(cat; echo .)'] : []),
    `  ${fed}${HANDLED}=${hook} ${runner}"$0" "$@" || exit`,
    `  ${fed}eval "$countersign"`,
    '  exit',
    'fi',
  ])
}

/** For where there is no hook, or one that can't take a block: a link, a program in another language, or one switched off. */
const WRAPPER = `#!/bin/sh\nif [ -x "$0${ASIDE}" ]; then exec "$0${ASIDE}" "$@"; fi\n`

// Latin-1 gives back every byte as it was.
export const readScript = (file: string): Promise<string | null> =>
  readFile(file, 'latin1').catch(nullIfMissing)

/** For a script that husky runs with `sh -e`, and that needs neither a shebang nor the executable bit. */
export async function addToHuskyScript(file: string, hook: GitHook): Promise<void> {
  const text = withoutBlock((await readScript(file)) ?? '', hook)
  const shebang = /^#!.*\n/.exec(text)?.[0] ?? ''
  await writeFile(file, shebang + blockFor(hook, 'sh -e ') + text.slice(shebang.length), 'latin1')
}

export async function addToScript(file: string, hook: GitHook): Promise<void> {
  await mkdir(dirname(file), { recursive: true })
  const stats = await lstat(file).catch(nullIfMissing)
  const runs = stats?.isFile() && (process.platform === 'win32' || (stats.mode & 0o100) !== 0)
  const own = runs ? withoutBlock((await readScript(file)) ?? '', hook) : ''
  const takesBlock = SHELL_SHEBANG.test(own)
  if (stats && !takesBlock) await rename(file, file + ASIDE)
  const text = (takesBlock ? own : WRAPPER).replace(SHELL_SHEBANG, (shebang) => shebang + blockFor(hook, ''))
  await writeFile(file, text, 'latin1')
  if (!takesBlock) await chmod(file, 0o755)
}

/** Whether the file had a block. One that held nothing else is deleted, and what it replaced comes back. */
export async function removeBlock(file: string, hook: GitHook): Promise<boolean> {
  const text = (await readScript(file)) ?? ''
  const rest = withoutBlock(text, hook)
  if (rest === text) return false
  if (rest === '' || rest === WRAPPER) {
    await rm(file)
    await rename(file + ASIDE, file).catch(nullIfMissing)
  } else await writeFile(file, rest, 'latin1')
  return true
}
