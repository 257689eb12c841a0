import { answer } from './child.ts'
import { inspect } from './inspection.ts'

answer(inspect)
