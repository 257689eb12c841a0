import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { Command } from 'commander'
import { ensureElectron, findElectron, libraryProblem } from '../../../../scripts/setup/electron.js'
import { hasDisplay, inCheckout, isRoot, run } from '../../../../scripts/setup/run.js'
import { Refusal } from '../../../core/refusal.ts'
import { appFile } from '../../../platform/app-files.ts'

function usableElectron(): string {
  const present = findElectron()
  if (present && !libraryProblem(present)) return present
  if (inCheckout && !run(process.execPath, [appFile('scripts/setup-window.js')]))
    throw new Refusal('unavailable', "The window can't open until this checkout is set up.")
  const electron = ensureElectron(process.execPath)
  const problem = libraryProblem(electron)
  if (problem) throw new Refusal('unavailable', problem)
  return electron
}

/** Chromium stops itself with one of these signals where it can't set up its own sandbox. */
function whyItDied(electron: string, signal: NodeJS.Signals): string {
  const ended = `The window was ended by ${signal}.`
  const terminal = '"countersign review" and "countersign prove" work in the terminal.'
  if (process.platform !== 'linux' || (signal !== 'SIGTRAP' && signal !== 'SIGABRT'))
    return `${ended} Start it again. ${terminal}`
  const helper = `'${join(dirname(electron), 'chrome-sandbox').replaceAll("'", String.raw`'\''`)}'`
  return `${ended} If it never opened, the system probably forbids the user namespaces that Chromium's sandbox needs, as Ubuntu 24.04 does. Run this once, and start again:

  sudo chown root ${helper} && sudo chmod 4755 ${helper}

Meanwhile, ${terminal}`
}

async function openWindow(folder: string | undefined): Promise<void> {
  if (!hasDisplay)
    throw new Refusal(
      'unavailable',
      'There is no display to open a window on. "countersign review" works in the terminal.',
    )
  const electron = usableElectron()
  // Editors built on Electron set this in their terminals.
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env
  // Chromium refuses to start as root with its own sandbox on.
  const flags = [...(isRoot ? ['--no-sandbox'] : []), ...(env.COUNTERSIGN_WINDOW_FLAGS?.match(/\S+/g) ?? [])]
  const args = [appFile(''), ...(folder ? [resolve(folder)] : []), ...flags]
  const app = spawn(electron, args, { env, stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill(signal))
  const [exitCode, signal] = await once(app, 'exit')
  if (exitCode) process.exitCode = 1
  if (signal && signal !== 'SIGINT' && signal !== 'SIGTERM')
    throw new Refusal('unavailable', whyItDied(electron, signal))
}

export function addOpenCommand(program: Command): void {
  program.argument('[dir]', 'a project folder to open in the app').action(async (folder?: string) => {
    if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      program.error(`error: "${folder}" is neither a command nor a folder.`)
    }
    await openWindow(folder)
  })
}
