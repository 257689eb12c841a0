import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { SandboxKind } from '../core/check.ts'
import { errorCode, messageOf } from '../core/refusal.ts'
import type { Confinement } from './profiles/access.ts'
import { bubblewrapArgv } from './profiles/bubblewrap.ts'
import { seatbeltArgv } from './profiles/seatbelt.ts'

export interface SandboxStatus {
  kind: SandboxKind
  problem: string | null
  /** There is none, and the user did not ask for that. */
  missing: boolean
}

/** What goes in front of a command to confine it. */
export function sandboxArgv(kind: SandboxKind, confinement: Confinement): string[] {
  if (kind === 'none') return []
  return kind === 'bubblewrap' ? bubblewrapArgv(confinement) : seatbeltArgv(confinement)
}

const without = (cause: string, missing = true): SandboxStatus => ({
  kind: 'none',
  missing,
  problem: `Checks run without a sandbox, with your own access to files and the network. ${cause}`,
})

async function probe(): Promise<SandboxStatus> {
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    return without('Countersign has no sandbox for this system; on Windows, run it under WSL 2.')
  }
  const kind = process.platform === 'linux' ? 'bubblewrap' : 'seatbelt'
  const [program = '', ...flags] = sandboxArgv(kind, { rules: [], cwd: '/', allowNetwork: false })
  try {
    await promisify(execFile)(program, [...flags, '/bin/sh', '-c', ':'], { timeout: 30_000 })
    return { kind, problem: null, missing: false }
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return without(`Install ${kind} and start Countersign again.`)
    const reason = messageOf(error).trim().split('\n').at(-1)
    const next =
      kind === 'bubblewrap' ? ' Allow it to create user namespaces, and start Countersign again.' : ''
    return without(`${kind} could not start (${reason}).${next}`)
  }
}

let probed: Promise<SandboxStatus> | undefined

export const isSwitchedOff = (): boolean => process.env.COUNTERSIGN_SANDBOX === 'off'

/** Being installed is not enough: containers and some distributions forbid what a sandbox needs. */
export async function sandboxStatus(): Promise<SandboxStatus> {
  if (isSwitchedOff()) return without('COUNTERSIGN_SANDBOX is set to off.', false)
  return (probed ??= probe())
}
