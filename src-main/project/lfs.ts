// Git LFS keeps a pointer in git and the content beside it. This reads both without running git-lfs.
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { bytesOf, sha256 } from '../core/bytes.ts'
import { byteString } from '../core/edits/byte-lines.ts'
import { limits } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { tooLarge } from './files.ts'
import { nullIfMissing } from './missing.ts'
import { askGit } from './run-git.ts'

const MAX_POINTER_BYTES = 1024
const POINTER = /^version https:\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\nsize (\d+)\n/

const readPointer = (bytes: Uint8Array | null) =>
  bytes && bytes.length <= MAX_POINTER_BYTES ? POINTER.exec(byteString(bytes)) : null

/** What git holds in place of `bytes`. */
export const lfsPointer = (bytes: Uint8Array): Uint8Array =>
  readPointer(bytes)
    ? bytes
    : bytesOf(
        `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(bytes)}\nsize ${bytes.length}\n`,
      )

/** What `stored` stands for in a folder where the file is now `inFolder`. */
export async function lfsContent(
  root: string,
  path: string,
  stored: Uint8Array,
  inFolder: Uint8Array | null,
) {
  const [, oid, size] = readPointer(stored) ?? []
  // Without git-lfs, the pointers themselves are checked out.
  if (!oid || readPointer(inFolder)) return stored
  if (inFolder && sha256(inFolder) === oid) return inFolder
  if (Number(size) > limits.fileBytes) throw tooLarge(path)
  const [gitFolder, storage] = await Promise.all([
    askGit(root, ['rev-parse', '--git-common-dir']),
    askGit(root, ['config', '--type=path', 'lfs.storage']),
  ])
  const object = resolve(
    root,
    gitFolder ?? '.git',
    storage ?? 'lfs',
    'objects',
    oid.slice(0, 2),
    oid.slice(2, 4),
    oid,
  )
  const bytes = await readFile(object).catch(nullIfMissing)
  if (bytes && sha256(bytes) === oid) return bytes
  throw new Refusal(
    'not_found',
    `${path} is kept in Git LFS, and this clone lacks a version of it (${oid.slice(0, 10)}). Run "git lfs fetch --all" first.`,
  )
}
