// Gets at the chains inside package scripts, by being the shell that the package manager runs them with.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { Rewrite } from '../adapter.ts'
import { folderAfter, quoted, stepsOf } from '../shell.ts'
import { type Package, packageManager, readPackages } from './packages.ts'
import { lifecycle, scriptCall } from './scripts.ts'

const mayRunScripts = /\b(p?npm|npx|yarn|bun|turbo|nx|lerna|run-[sp]|make)\b/

/**
 * `scripts` gives each script's text by the words that ask for it, which arrive with its arguments after them.
 * Tests that run a script themselves get it as it is.
 */
function shellText(scripts: Map<string, string>, rewrite: Rewrite): string {
  const cases = [...scripts]
    .sort(([a], [b]) => b.length - a.length)
    .map(([words, text]) => [quoted(words), quoted(rewrite(text, ' "$@"'))])
    .map(([words, next]) => `${words}|${words}' '*) known=${words} next=${next} ;;`)
  return `#!/bin/sh
for script; do :; done
known=
[ -z "$COUNTERSIGN_REPORTS" ] || case $script in
${cases.join('\n')}
esac
[ -n "$known" ] || exec /bin/sh "$@"
eval "set -- \${script#"$known"}"
exec /bin/sh -c "$next" sh "$@"
`
}

/** A project that chose its own shell keeps it. */
export async function canBeScriptShell(root: string): Promise<boolean> {
  const files = ['.npmrc', '.yarnrc', 'pnpm-workspace.yaml'].map((name) => readText(join(root, name)))
  const chosen = (await Promise.all(files)).some((text) => /script-?shell|shell-?emulator/i.test(text ?? ''))
  return process.platform !== 'win32' && !chosen
}

/** Bun and Yarn 2 have no setting for the shell, so a chain that the command calls is run in their place. */
async function withChainsInline(command: string, top: Package, shell: string): Promise<string> {
  const manager = await packageManager(top)
  if (manager !== 'bun' && manager !== 'yarn-berry') return command
  const { scripts } = top.manifest
  return command.replace(scriptCall, (call, name: string, offset: number) => {
    const names = (manager === 'bun' ? lifecycle(name) : [name]).filter((step) =>
      Object.hasOwn(scripts, step),
    )
    const text = names.map((step) => scripts[step]).join(' && ')
    // Their own shells expand `**` and know more variables.
    const isPlainChain = stepsOf(text).length > 1 && !/\*\*|\$/.test(text)
    if (!isPlainChain || folderAfter(command.slice(0, offset)) !== '.') return call
    return names
      .map((step) => `${manager === 'bun' ? '' : 'yarn exec '}${quoted(shell)} script:${step}`)
      .join(' && ')
  })
}

/** Writes the shell for the packages in `folders`, and gives the command that goes with it. */
export async function writeScriptShell(
  { shell, cwd, folders }: { shell: string; cwd: string; folders: string[] },
  command: string,
  rewrite: Rewrite,
): Promise<string> {
  // Under another command, only a test would run a script, and it should see the script fail.
  const reached = mayRunScripts.test(command) ? folders : []
  const packages = (await Promise.all(reached.map((folder) => readPackages(join(cwd, folder))))).flat()
  const top = packages.find(({ folder }) => folder === cwd)
  const texts = packages.flatMap(({ manifest }) => Object.values(manifest.scripts)).filter(Boolean)
  const scripts = new Map([
    ...texts.map((text) => [text, text] as const),
    ...Object.entries(top?.manifest.scripts ?? {}).map(([name, text]) => [`script:${name}`, text] as const),
  ])
  await writeFile(shell, shellText(scripts, rewrite), { mode: 0o755 })
  return top ? withChainsInline(command, top, shell) : command
}
