import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

const run = promisify(execFile)

/** Every process that a command starts inherits this variable, with a value of that command's own. */
export const treeVariable = 'COUNTERSIGN_PROCESS_TREE'

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended already.
  }
}

/** Ends the group that `pid` leads and, given the tree's mark, the processes that have left that group. */
export async function killTree(pid: number, mark: string | undefined): Promise<void> {
  if (process.platform === 'win32') {
    await run('taskkill', ['/pid', String(pid), '/t', '/f']).catch(() => null)
    return
  }
  kill(-pid)
  if (!mark) return
  const listed = await run('ps', ['xeww', '-o', 'pid=,command='], { maxBuffer: Infinity }).catch(() => null)
  for (const line of listed?.stdout.split('\n') ?? []) {
    if (line.includes(`${treeVariable}=${mark}`)) kill(Number.parseInt(line))
  }
}
