import { readlinkSync, realpathSync, type Stats } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { modeOf } from '../project/files.ts'
import { pathWithin } from '../project/paths.ts'
import { settledStampOf } from '../project/stamp.ts'
import { ifReadable } from './disk.ts'

export interface Place {
  home: string
  projectRoot: string
  root: string
  /** The file that remembers what is in the workspace. */
  manifest: string
}

export interface Copy {
  kind: 'copy'
  stamp: string | null
  mode: number
  /** Ignored, and of a kind that tests don't depend on, such as a log. */
  noise: boolean
  /** It names the project's folder, which must become the workspace's. */
  relocate: boolean
}

export interface Link {
  kind: 'link'
  target: string
  /** Stands for what it leads to in the tree's hash. */
  identity: string
}

export interface Written {
  kind: 'written'
  bytes: Uint8Array
  mode: number
}

/** `output` is a folder that checks build into. It is neither copied nor cleared. */
export type Entry = Copy | Link | Written | { kind: 'folder' } | { kind: 'output' }

/** What a workspace should hold, by path, each folder before its contents. */
export type Layout = Map<string, Entry>

export const FOLDER: Entry = { kind: 'folder' }

export function copyOf(stats: Stats, { noise = false, relocate = false } = {}): Copy {
  return { kind: 'copy', stamp: settledStampOf(stats), mode: modeOf(stats), noise, relocate }
}

export function linkToFile(target: string, { size, mtimeMs }: Stats): Link {
  return { kind: 'link', target, identity: `${size}:${mtimeMs}` }
}

/** Where a link of the project points, and that place's project path if it is inside. */
export function destinationOf(
  projectRoot: string,
  path: string,
): { absolute: string; inside: string | null } | null {
  const link = join(projectRoot, path)
  const absolute = ifReadable(() => resolve(realpathSync.native(dirname(link)), readlinkSync(link)))
  if (absolute === null) return null
  const inside =
    pathWithin(projectRoot, absolute) ??
    pathWithin(projectRoot, ifReadable(() => realpathSync.native(absolute)) ?? absolute)
  return { absolute, inside }
}

/** A link of the project as the workspace needs it: one that points into the project points into the workspace. */
export function repointed({ projectRoot, root }: Place, path: string): Link | null {
  const destination = destinationOf(projectRoot, path)
  if (!destination) return null
  const { absolute, inside } = destination
  return {
    kind: 'link',
    target: inside === null ? absolute : join(root, inside),
    identity: inside ?? absolute,
  }
}
