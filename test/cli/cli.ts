import { execFile } from 'node:child_process'
import { appFile } from '../../src-main/core/app-files.ts'
import { tempFolder } from '../support/folders.ts'

const { COUNTERSIGN_BUILD: build } = process.env
const program = appFile(build ? `${build}/main/cli.js` : 'bin/countersign.js')

/** The real `countersign` program, with a home of its own. */
export function commandLine(env = {}) {
  const home = tempFolder()
  const run = (args: string[], { input = '', cwd = home, env: more = {} } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const options = {
        cwd,
        env: { ...process.env, FORCE_COLOR: '0', COUNTERSIGN_HOME: home, ...env, ...more },
      }
      const child = execFile(process.execPath, [program, ...args], options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      )
      child.stdin.end(input)
    })
  return {
    home,
    run,
    /** Runs with --json, and gives the exit code with the one document on stdout. */
    json: async (args: string[], options = {}) => {
      const { code, stdout } = await run([...args, '--json'], options)
      return { code, value: JSON.parse(stdout) }
    },
  }
}
