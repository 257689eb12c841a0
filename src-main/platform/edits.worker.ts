export { mergeBytes } from '../core/edits/merge.ts'
export { coverEdit } from '../core/edits/signed-edits.ts'
export { unifiedDiff } from '../core/edits/unified-diff.ts'
