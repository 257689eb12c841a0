import { missingArgument, missingCall, swappedArguments } from './calls.ts'
import { needlessCondition } from './conditions.ts'
import { offByOne, otherConstant, regexFlags } from './constants.ts'
import { missingCondition, missingDefault, missingNullGuard } from './guards.ts'
import { misspeltDeclaration, misspeltMethod, otherProperty, otherVariable } from './names.ts'
import { negation, otherOperator, otherStep, swappedOperands } from './operators.ts'
import { droppedValue, missingAwait, missingReturn, missingStatement, otherJump } from './statements.ts'
import type { Template } from './template.ts'

const byKind = {
  operator: [otherOperator, otherStep, negation, swappedOperands],
  constant: [otherConstant, regexFlags, offByOne],
  name: [otherVariable, misspeltDeclaration, otherProperty, misspeltMethod],
  call: [swappedArguments, missingArgument, missingCall],
  guard: [missingNullGuard, missingDefault, missingCondition],
  statement: [missingReturn, droppedValue, missingAwait, otherJump, missingStatement],
  removal: [needlessCondition],
} satisfies Record<string, Template[]>

export type EditKind = keyof typeof byKind

/** None of them deletes a statement, and none sees a test's values. */
export const templates = Object.entries(byKind).flatMap(([kind, group]) =>
  group.map((template: Template) => ({ kind: kind as EditKind, template })),
)
