import { getSystemErrorMap } from 'node:util'

type Trouble = readonly [why: string, remedy: string]

const full: Trouble = ['the disk is full', 'Free some space']
const denied: Trouble = ['permission was denied', 'Change its permissions']
const tooManyOpen: Trouble = ['too many files are open', 'Close some programs, or raise "ulimit -n"']

const troubles: Record<string, Trouble> = {
  ENOSPC: full,
  EDQUOT: ['the disk is full, as far as this account may use it', 'Free some space'],
  EFBIG: ['a file is larger than this disk or account allows', 'Raise that limit, which "ulimit -f" shows'],
  EACCES: denied,
  EPERM: denied,
  EROFS: ['the disk is read-only', 'Make it writable'],
  EBUSY: ['another program holds the file', 'Close that program'],
  EMFILE: tooManyOpen,
  ENFILE: tooManyOpen,
  ENOMEM: ['the computer is out of memory', 'Close some programs'],
  EAGAIN: ['the system has no room for another process or file', 'Close some programs'],
  EIO: ['the disk reported a fault', 'Check the disk'],
  ENOENT: ['a file, folder or program is not there', 'Put it back'],
  ENOTDIR: ['a file is where a folder should be', 'Move that file'],
  EISDIR: ['a folder is where a file should be', 'Move that folder'],
  EEXIST: ['something with that name is in the way', 'Move it'],
  ENAMETOOLONG: ['a name is too long for this disk', 'Shorten it'],
  ELOOP: ['links lead round in a circle', 'Mend the links'],
}

/** What the operating system refused, in plain words. null for any other error. */
export function systemTrouble(error: unknown): { why: string; remedy: string; path: string | null } | null {
  if (!(error instanceof Error)) return null
  const { code, path, dest }: NodeJS.ErrnoException & { dest?: string } = error
  const known = typeof code === 'string' && Object.hasOwn(troubles, code) ? troubles[code] : undefined
  const why = known?.[0] ?? [...getSystemErrorMap().values()].find(([name]) => name === code)?.[1]
  return why ? { why, remedy: known?.[1] ?? 'Put that right', path: dest ?? path ?? null } : null
}
