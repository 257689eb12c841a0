// A lint or type check is often several tools. Each must get its turn, say where it runs, and only report.
import { join } from 'node:path'
import type { Environment } from '../../sandbox/environment.ts'
import type { Launch } from '../../sandbox/launch.ts'
import { canBeScriptShell, writeScriptShell } from '../node/script-shell.ts'
import { folderAfter, program, quoted, stepsOf } from '../shell.ts'
import { isCheck } from '../steps.ts'

const namesLines = program(
  'eslint|(?:vue-)?tsc|ruff|flake8|mypy|pyright|go vet|staticcheck|golangci-lint|cargo clippy',
)

/** The line that goes before a tool's output. A task runner may put a prefix before both. */
export const announcement = /^(?<prefix>.*?)\$ (?<step>.*) {2}\(in (?<folder>.+)\)$/

/** What a tool fixed, it would not report, and the lines of the rest would have moved. */
const onlyReporting = (step: string) =>
  step
    .replace(/ --fix(-only)?(?= |$)/g, '')
    .replace(/\bruff check\b(?!.* --no-fix)/, '$& --no-fix --no-fix-only')

/** For a POSIX shell. It fails if any step does. A failed step that is no check may be a guard, and ends it. */
function eachInTurn(command: string, tail = ''): string {
  const steps = stepsOf(command)
  const lines = steps.map((step, index) => {
    const inner = /^\(([^]*)\)$/.exec(step)?.[1]
    if (inner && stepsOf(inner).length > 1) return `(\n${eachInTurn(inner)}\n) || failed=$?`
    const rest = index === steps.length - 1 && !/[)};&]\s*$/.test(step) ? tail : ''
    const isTool = namesLines.test(step)
    const run = isTool ? onlyReporting(step) : step
    const announce = isTool ? `printf '$ %s  (in %s)\\n' ${quoted(run.split('\n')[0]!)} "$PWD"\n` : ''
    return `${announce}{ ${run}${rest}\n} || ${isTool || isCheck(step) ? 'failed=$?' : 'exit'}`
  })
  // A list with `;` or `||` keeps its own meaning, `set -e` included.
  const isWhole = steps.length === 1 && /[;\n#]|\|\|/.test(command)
  return isWhole
    ? command + (/[)};&]\s*$/.test(command) ? '' : tail)
    : ['failed=0', ...lines, 'exit $failed'].join('\n')
}

/** A lint or type check's command, and the package scripts behind it, set up in that way. */
export async function reportingEverything(
  command: string,
  { cwd, folder }: Pick<Launch, 'cwd' | 'folder'>,
): Promise<{ command: string; env: Environment }> {
  if (process.platform === 'win32') return { command, env: {} }
  if (!(await canBeScriptShell(cwd))) return { command: eachInTurn(command), env: {} }
  const shell = join(folder, 'script-shell')
  const folders = [...new Set(['.', ...stepsOf(command).map((step) => folderAfter(step.replace(/\)$/, '')))])]
  return {
    command: eachInTurn(await writeScriptShell({ shell, cwd, folders }, command, eachInTurn)),
    env: { COUNTERSIGN_REPORTS: folder, npm_config_script_shell: shell, pnpm_config_script_shell: shell },
  }
}
