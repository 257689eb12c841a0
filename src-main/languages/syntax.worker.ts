export { newSyntaxError } from './syntax/new-error.ts'
