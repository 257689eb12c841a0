import { parseJavaScript } from './javascript/parse.ts'

export const syntaxError = (path: string, text: string): string | null => parseJavaScript(path, text).error
