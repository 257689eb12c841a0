/** A compiler's or type checker's complaint about a line. */
export interface Diagnostic {
  /** As printed, which in a monorepo may be from the package's folder. */
  file: string
  line: number
  message: string
}

const located = /([\w@./-]+\.\w+)(?:\((\d+),\d+\):|:(\d+)(?::\d+)?(?::| -)) +(error\b.*)/g

export const diagnosticsIn = (output: string): Diagnostic[] =>
  [...output.matchAll(located)].map(([, file = '', inBrackets, afterColon, message = '']) => ({
    file: file.replace(/^\.\//, ''),
    line: Number(inBrackets ?? afterColon),
    message,
  }))

export const isAbout = ({ file }: Pick<Diagnostic, 'file'>, path: string): boolean =>
  `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`)

/** Whether a compiler rejected a value's type, as it does when a test pins types. */
export const saysWrongType = (message: string): boolean =>
  /\bTS2\d{3}\b|\bE0(277|308)\b|cannot use .* as |does not implement|incompatible types/.test(message)
