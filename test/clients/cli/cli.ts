import { appFile } from '../../../src-main/platform/app-files.ts'
import { tempFolder } from '../../support/folders.ts'
import { programPath, runCommand } from '../../support/processes.ts'

const program = process.env.COUNTERSIGN_BUILD ? programPath() : appFile('bin/countersign.js')

/** The real `countersign` program, with a home of its own. */
export function commandLine(env = {}) {
  const home = tempFolder()
  const run = (args: string[], { input = '', cwd = home, env: more = {} } = {}) =>
    runCommand(args, { COUNTERSIGN_HOME: home, ...env, ...more }, { program, cwd, input })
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
