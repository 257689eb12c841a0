import { disabledCode } from './disabled.ts'
import type { EditedFile } from './edited-file.ts'
import { emptyTests } from './empty-tests.ts'
import { loosenedChecks } from './loosened.ts'
import { stubs } from './stubs.ts'
import { suppressedChecks } from './suppressed.ts'
import type { Suspect } from './suspect.ts'
import { swallowedErrors } from './swallowed.ts'

/** What may be a shortcut, going by the edits alone. */
export const suspectsIn = (files: EditedFile[]): Suspect[] =>
  [stubs, disabledCode, swallowedErrors, emptyTests, suppressedChecks, loosenedChecks].flatMap((find) =>
    find(files),
  )
