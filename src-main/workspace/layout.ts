import { readlinkSync, realpathSync, type Stats } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { FileEdit } from '../core/revision.ts'
import { pathInside } from '../platform/files.ts'
import { modeOf } from '../project/files.ts'
import { foldersAbove } from '../project/paths.ts'
import { settledStampOf } from '../project/stamp.ts'
import type { BuildFolder } from '../runners/adapter.ts'
import { ifReadable } from './disk.ts'

export interface Place {
  home: string
  /** The real folder that is copied: the project, or the repository that it is part of. */
  top: string
  /** The copy of `top`. A layout's paths start here. */
  copy: string
  /** The project's path from `top`: '' or a path that ends in a slash. */
  prefix: string
  /** Holds the git objects that are made for edits. */
  git: string
  /** The file that remembers what is in the workspace. */
  manifest: string
  buildFolders: BuildFolder[]
}

export interface Copy {
  kind: 'copy'
  stamp: string | null
  mode: number
  /** It may be what a build wrote. */
  ignored: boolean
  /** Ignored, and of a kind that tests don't depend on, such as a log. */
  noise: boolean
  /** It names the project's folder, which must become the workspace's. */
  relocate: boolean
  /** The real file, when it is not at the same path from the top. */
  from?: string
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

export function copyOf(stats: Stats, { ignored = false, noise = false, relocate = false } = {}): Copy {
  return { kind: 'copy', stamp: settledStampOf(stats), mode: modeOf(stats), ignored, noise, relocate }
}

export function linkToFile(target: string, { size, mtimeMs }: Stats): Link {
  return { kind: 'link', target, identity: `${size}:${mtimeMs}` }
}

/** The layout with edits and more files. As in git, a folder goes with its last file, unless it is `keptFolder`. */
export function withEdits(
  synced: Layout,
  edits: readonly FileEdit[],
  more: Iterable<[string, Written]>,
  keptFolder: string,
): Layout {
  const layout = new Map(synced)
  const files = edits.flatMap(({ path, next, mode }): [string, Written][] =>
    next ? [[path, { kind: 'written', bytes: next, mode }]] : [],
  )
  for (const [path, entry] of [...files, ...more]) {
    for (const folder of foldersAbove(path)) layout.set(folder, FOLDER)
    layout.set(path, entry)
  }
  const deleted = edits.filter(({ next }) => next === null).map(({ path }) => path)
  for (const path of deleted) layout.delete(path)
  const emptied = new Set(deleted.flatMap(foldersAbove))
  if (emptied.size === 0) return layout
  for (const path of [keptFolder, ...layout.keys()])
    if (!emptied.has(path)) for (const folder of foldersAbove(path)) emptied.delete(folder)
  for (const folder of emptied) layout.delete(folder)
  return layout
}

/** Where a link of the project points, and that place's project path if it is inside. */
export function destinationOf(top: string, path: string): { absolute: string; inside: string | null } | null {
  const link = join(top, path)
  const absolute = ifReadable(() => resolve(realpathSync.native(dirname(link)), readlinkSync(link)))
  if (absolute === null) return null
  const inside =
    pathInside(top, absolute) ?? pathInside(top, ifReadable(() => realpathSync.native(absolute)) ?? absolute)
  return { absolute, inside }
}

/** A link of the project as the workspace needs it: one that points into the project points into the workspace. */
export function repointed({ top, copy }: Place, path: string): Link | null {
  const destination = destinationOf(top, path)
  if (!destination) return null
  const { absolute, inside } = destination
  return {
    kind: 'link',
    target: inside === null ? absolute : join(copy, inside),
    identity: inside ?? absolute,
  }
}
