// A wrapper is a script in the project that downloads one release of its build tool, and runs that.
import { glob, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { readText } from '../../platform/files.ts'
import { isOnPath } from '../files.ts'

export interface BuildTool {
  program: string
  wrapper: string
  /** The wrapper's settings, relative to the project. */
  properties: string
  /** The folder that holds what wrappers have downloaded. */
  downloads(): string
}

const windows = process.platform === 'win32'

async function isDownloaded(tool: BuildTool, settings: string): Promise<boolean> {
  const release = /^distributionUrl\s*=.*\/([\w.+-]+)\.(?:zip|tar\.gz)\s*$/m.exec(settings)?.[1]
  if (!release) return false
  // Versions of the wrapper differ in how they name the folder, and in how deep they unpack.
  const patterns = [`${release}/*/*/bin`, `${release.replace(/-bin$/, '')}/*/bin`]
  return (await Array.fromAsync(glob(patterns, { cwd: tool.downloads() }))).length > 0
}

/** The programs that can build the project, the best first. A check has no network to download a release with. */
async function programsFor(tool: BuildTool, folder: string) {
  const [script, settings] = await Promise.all([
    stat(join(folder, tool.wrapper)).catch(() => null),
    readText(join(folder, tool.properties)),
  ])
  if (!script || settings === null) return { wrapper: null, standIn: tool.program }
  const wrapper = windows ? `.\\${tool.wrapper}` : `${script.mode & 0o100 ? '' : 'sh '}./${tool.wrapper}`
  const needsStandIn = !(await isDownloaded(tool, settings)) && (await isOnPath(tool.program))
  return { wrapper, standIn: needsStandIn ? tool.program : null }
}

/** The wrapper, unless it has yet to download its release and the tool is installed. */
export async function checkCommand(tool: BuildTool, folder: string, args: string): Promise<string> {
  const { wrapper, standIn } = await programsFor(tool, folder)
  return `${standIn ?? wrapper} ${args}`
}

/** The wrapper gets its chance to download its release, which checks then use. */
export async function installCommand(tool: BuildTool, folder: string, args: string): Promise<string> {
  const { wrapper, standIn } = await programsFor(tool, folder)
  return wrapper && standIn ? `(${wrapper} ${args} || ${standIn} ${args})` : `${wrapper ?? standIn} ${args}`
}

/** Rewrites the arguments of each call of the tool or its wrapper in a shell command. */
export function withArguments(tool: BuildTool, command: string, rewrite: (args: string) => string): string {
  const name = `(?:${tool.program}|${tool.wrapper})(?:\\.cmd|\\.bat)?`
  const start = String.raw`(?:^|[;&|(])\s*(?:\w+=(?:"[^"]*"|'[^']*'|\S*) +)*(?:(?:ba)?sh |exec |time )?(?:\S*[\\/])?`
  const args = String.raw`(?: (?:"[^"]*"|'[^']*'|[^&|;)"'\n])*)?`
  return command.replace(
    new RegExp(`(${start}${name})(?![^\\s;&|)])(${args})`, 'g'),
    (_, call: string, given: string) => call + rewrite(given),
  )
}
