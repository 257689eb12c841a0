// What the old and the new code did with the same inputs. It is a part of a verdict.
import { z } from 'zod'

const amount = z.int().min(0)
const line = z.int().min(1)

const place = z.object({
  path: z.string(),
  line: line.default(1).describe('Where it begins in the new code'),
  function: z.string().describe('A method is "Class.method", and code outside any function is "top level"'),
})

const standsFor = z
  .array(place)
  .default([])
  .describe("Changed code that can't be called alone, and that this function was called for")

const callSchema = z.object({
  module: z.enum(['esm', 'commonjs', 'python']).describe('How the file at `path` exports'),
  name: z.string().describe('The name to import, or to give to the default export'),
  isDefault: z.boolean().describe('It is the default export, or `module.exports` itself'),
  callee: z.string().describe('What stands before the brackets, such as "total", "Cart.parse" or "new Cart"'),
  awaited: z.boolean().describe('The new code gives a promise or a coroutine'),
  arguments: z.string().optional().describe('What stands between the brackets'),
  returns: z.string().optional().describe("The new code's result"),
  throws: z.string().optional().describe('The built-in type of what the new code throws'),
})

export const differenceSchema = place.extend({
  input: z.string().describe('The argument list as source, masked and cut like `before` and `after`'),
  receiver: z.string().optional().describe('For a method: the object that it was called on'),
  before: z.string().describe('A value, or "throws TypeError", with what became of the arguments'),
  after: z.string(),
  tested: z.boolean().describe('A test makes this very call'),
  alike: amount.default(0).describe('How many more inputs differ in the same way'),
  standsFor,
  call: callSchema
    .optional()
    .describe(
      'What a test needs, absent if no test could import the function. Its values are whole literals, each absent when it is masked, too long or has no literal',
    ),
})

const tally = z.object({ inputs: amount, differ: amount })

export const comparedSchema = place.extend({
  tested: tally.describe('Inputs that tests gave it'),
  neighbours: tally.describe('Inputs that were made from those'),
  standsFor,
})

export const behaviourSchema = z.object({
  inputs: amount.describe('Inputs on which both versions gave a steady answer'),
  differences: z.array(differenceSchema).describe('One small input for each cause, and a few for a function'),
  compared: z.array(comparedSchema).default([]),
  notCompared: z.array(
    z.object({
      function: z.string().describe('The path, when it is about a whole file'),
      reason: z.string(),
      path: z.string().default(''),
      line: line.nullable().default(null),
    }),
  ),
  unfinished: z.boolean().default(false).describe('The time ran out with inputs left to try'),
  stopped: z.boolean().optional().describe('It was stopped before its time ran out'),
})
