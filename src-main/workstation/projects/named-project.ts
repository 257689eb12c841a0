import { existsSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import { line } from '../../gate/inputs.ts'
import { foldersNamed } from '../../store/workstation/folders.ts'
import type { WorkstationContext } from '../context.ts'

export const projectName = line(4096).min(1).describe("A project's id, name or path")

export interface NamedProject {
  project: Change['project']
  /** Its folder on this computer, if the user has trusted one. */
  trustedPath: string | null
}

/** The name is only ever compared with what is stored, so a caller can't have a folder of their choice read. */
export async function namedProject(
  context: WorkstationContext,
  name: string | undefined,
): Promise<NamedProject> {
  if (name === undefined) return { project: null, trustedPath: null }
  const folders = await foldersNamed(context.store.db, isAbsolute(name) ? resolve(name) : name)
  const [first] = folders
  if (!first) return { project: await context.gate('gate.findProject', { name }), trustedPath: null }
  if (folders.some((folder) => folder.project_id !== first.project_id))
    throw new Refusal('invalid', `Several projects are called ${name}. Give its id or its path.`)
  const trusted = folders.find(({ trusted: flag, path }) => flag === 1 && existsSync(path))
  return { project: { id: first.project_id, name: first.name }, trustedPath: trusted?.path ?? null }
}
