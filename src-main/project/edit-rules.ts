import { inMegabytes, limits } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { type FileEdit, isExecutable, REGULAR_FILE } from '../core/revision.ts'
import { count, firstFew } from '../core/words.ts'
import type { FileState } from './files.ts'

/** The edit that leaves a file, or its absence, as it is. */
export function unchanged(path: string, file: FileState | null): FileEdit {
  const { bytes, mode } = file ?? { bytes: null, mode: REGULAR_FILE }
  return { path, base: bytes, next: bytes, baseMode: mode, mode }
}

/** The mode that an edit gives to a file that now has `current`. Only what the edit changes is changed. */
export function modeAfter(
  { base, baseMode, mode }: Pick<FileEdit, 'base' | 'baseMode' | 'mode'>,
  current: number,
): number {
  if (base === null || current === baseMode) return mode & 0o777
  return isExecutable(mode) === isExecutable(baseMode) ? current : withExecutable(current, isExecutable(mode))
}

/** Whoever may read an executable file may run it, as git has it. */
export function withExecutable(mode: number, executable: boolean): number {
  if (executable === isExecutable(mode)) return mode
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111
}

export function refuseTooManyFiles(files: number): void {
  if (files <= limits.filesInChange) return
  const most = count(limits.filesInChange, 'file')
  throw new Refusal(
    'too_large',
    `This touches ${count(files, 'file')}, and a change holds at most ${most}. Split it up.`,
  )
}

export const changeTooLarge = (what: string): Refusal =>
  new Refusal(
    'too_large',
    `${what} is over the ${inMegabytes(limits.patchBytes)} limit for one change. Split it up.`,
  )

export function refuseLinkOrSubmodule(path: string, gitMode: string): void {
  const kind = { '120000': 'a symbolic link', '160000': 'a submodule' }[gitMode]
  if (kind)
    throw new Refusal(
      'invalid',
      `${path} is ${kind}, and a change holds only files. Leave it out and change it by hand.`,
    )
}

/** `paths` are named from the top of the repository, in which the project is the folder `prefix`. */
export const outsideProject = (paths: string[], prefix: string): Refusal =>
  new Refusal(
    'invalid',
    `This changes ${firstFew(paths)}, outside the project, which is ${prefix} in its repository. Propose it for the top of the repository, or limit it to ${prefix}.`,
  )
