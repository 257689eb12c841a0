import { isText, textOf } from '../../core/bytes.ts'
import { holdsCredentials } from '../../core/credential-files.ts'
import { limits } from '../../core/limits.ts'
import type { Masker, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'

export function refuseCredentials(path: string): void {
  if (holdsCredentials(path)) {
    throw new Refusal('forbidden', `${path} holds credentials, so a model may neither read nor change it.`)
  }
}

/** A file as the model sees it: masked, with LF line ends and no BOM. */
export interface FileView {
  path: string
  text: string
}

export const withLf = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')

export const splitLines = (text: string): string[] => text.replace(/\n$/, '').split('\n')

/** The model's only way to a file's content. A file is masked whole, before any part is cut from it. */
export class ProjectView {
  readonly #workspace: Workspace
  readonly #masker: Masker

  constructor(workspace: Workspace, masker: Masker) {
    this.#workspace = workspace
    this.#masker = masker
  }

  /** null when there is no such file. */
  async read(given: string): Promise<FileView | null> {
    const path = await this.#workspace.resolve(given)
    const bytes = await this.#workspace.read(path)
    return bytes && this.show(path, bytes)
  }

  /** For a file that is only nice to have. */
  readIfPossible(path: string): Promise<FileView | null> {
    return this.read(path).catch(() => null)
  }

  async show(path: string, bytes: Uint8Array): Promise<FileView> {
    refuseCredentials(path)
    if (bytes.length > limits.fileBytes) throw new Refusal('too_large', `${path} is too large to read.`)
    if (!isText(bytes)) {
      throw new Refusal('invalid', `${path} is not UTF-8 text, so a model may neither read nor change it.`)
    }
    return { path, text: await this.#masker.mask(withLf(textOf(bytes)), path) }
  }
}
