import { missingArgument, missingCall, swappedArguments } from './calls.ts'
import { offByOne, otherConstant, regexFlags } from './constants.ts'
import { missingCondition, missingDefault, missingNullGuard } from './guards.ts'
import { misspeltDeclaration, misspeltMethod, otherProperty, otherVariable } from './names.ts'
import { negation, otherOperator, otherStep, swappedOperands } from './operators.ts'
import { droppedValue, missingAwait, missingReturn, missingStatement, otherJump } from './statements.ts'
import type { Template } from './template.ts'

/** None of them deletes a statement or a condition, and none sees a test's values. */
export const templates: readonly Template[] = [
  otherOperator,
  otherStep,
  negation,
  swappedOperands,
  otherConstant,
  regexFlags,
  offByOne,
  otherVariable,
  misspeltDeclaration,
  otherProperty,
  misspeltMethod,
  swappedArguments,
  missingArgument,
  missingCall,
  missingNullGuard,
  missingDefault,
  missingCondition,
  missingReturn,
  droppedValue,
  missingAwait,
  otherJump,
  missingStatement,
]
