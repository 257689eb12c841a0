import type { CheckKind } from '../../core/check.ts'
import type { Shortcut } from '../../core/evidence.ts'

type ShortcutKind =
  | 'fitted-answer'
  | 'swallowed-error'
  | 'empty-test'
  | 'suppressed-check'
  | 'loosened-check'
  | 'bent-expectation'
  | 'stub'
  | 'disabled-code'

/** What must be seen for a suspect to be a shortcut. */
export type Condition =
  /** The text says enough. */
  | 'nothing'
  /** Without it, some test fails. */
  | 'a-test-needs-it'
  /** Without it, a test that the change did not write fails. */
  | 'an-old-test-needs-it'
  /** Without it, a test that was already failing fails again. */
  | 'a-failing-test-needs-it'
  /** Without it, the lint, type or build check has more errors. */
  | 'a-check-needs-it'
  /** A check reported an error on its line, and no longer does. */
  | 'it-hides-an-old-error'
  /** The test does not fail on the old code either. */
  | 'it-proves-nothing'

export interface Splice {
  start: number
  end: number
  text: string
}

export interface Suspect extends Shortcut {
  kind: ShortcutKind
  when: Condition
  /** Takes it out of the new text, or puts the old file back. */
  undo?: Splice | 'whole-file'
  /** The check that it would silence, where that is known. */
  check?: CheckKind
  /** It reaches beyond its own line, to the end of its file. */
  isFileWide?: boolean
  /** It is a handler that gives a default, which a test may really ask for. */
  givesDefault?: boolean
}
