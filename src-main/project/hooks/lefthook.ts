// Lefthook writes its scripts again whenever its settings change, so the proof goes into its local settings too.
import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { type GitHook, marked, readScript, wanted, withoutBlock } from './script.ts'

const SETTINGS = /^\.?lefthook\.(ya?ml|toml|jsonc?)$/
const LOCAL_SETTINGS = /^\.?lefthook-local\.(ya?ml|toml|jsonc?)$/
const NEW_FILE = 'lefthook-local.yml'

const jobFor = (hook: GitHook) =>
  marked(hook, [
    `${hook}:`,
    '  commands:',
    // Commands run in the order of their names, and this one should see what formatters leave.
    '    zz-countersign:',
    `      run: if ${wanted(hook)}; then eval "$countersign"; fi`,
    ...(hook === 'pre-push' ? ['      use_stdin: true'] : []),
  ])

export async function lefthookSettings(top: string): Promise<string | null> {
  const names = await readdir(top)
  const local = names.find((name) => LOCAL_SETTINGS.test(name))
  return local || names.some((name) => SETTINGS.test(name)) ? join(top, local ?? NEW_FILE) : null
}

/** false when the file has a shape that a block can't be put in front of. */
export async function addToLefthook(file: string, excludeFile: string, hook: GitHook): Promise<boolean> {
  const found = await readScript(file)
  const text = withoutBlock(found ?? '', hook)
  if (!/\.ya?ml$/.test(file) || new RegExp(`^(["']?${hook}["']?:|---|\\{|\xEF)`, 'm').test(text)) return false
  await writeFile(file, jobFor(hook) + text, 'latin1')
  // A file that is only ours would otherwise count as work to prove.
  if (found === null || text.startsWith('# countersign: begin')) {
    const excluded = withoutBlock((await readScript(excludeFile)) ?? '', hook)
    await mkdir(dirname(excludeFile), { recursive: true })
    await writeFile(excludeFile, marked(hook, [`/${NEW_FILE}`]) + excluded, 'latin1')
  }
  return true
}
