import { z } from 'zod'
import type { Scope } from '../../core/project.ts'

export const scopeSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('all') }),
    z.object({ kind: z.literal('folder'), path: z.string().min(1) }),
    z.object({ kind: z.literal('uncommitted') }),
    z.object({ kind: z.literal('since'), ref: z.string().min(1) }),
  ])
  .default({ kind: 'all' }) satisfies z.ZodType<Scope>

export const timeLimit = z.number().positive().max(86_400).optional()
