import { canonicalJson, sha256 } from './bytes.ts'

/** `occurrence` tells apart equal lines in one file, counting from 0. */
export const findingId = (path: string, rule: string, lineText: string, occurrence = 0): string =>
  sha256(canonicalJson(['finding/v1', path, rule, lineText.trim(), occurrence])).slice(0, 16)
