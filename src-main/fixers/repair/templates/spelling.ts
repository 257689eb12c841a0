/** Edits between two words, where two neighbours changing places count as one. */
function distance(a: string, b: string): number {
  let beforeLast: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, column) => column)
  for (let row = 1; row <= a.length; row++) {
    const next = [row]
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1]
      next[column] = Math.min(
        (last[column] ?? Infinity) + 1,
        (next[column - 1] ?? Infinity) + 1,
        (last[column - 1] ?? Infinity) + (a[row - 1] === b[column - 1] ? 0 : 1),
        swapped ? (beforeLast[column - 2] ?? Infinity) + 1 : Infinity,
      )
    }
    ;[beforeLast, last] = [last, next]
  }
  return last[b.length] ?? Infinity
}

/** Close enough to be a slip of the fingers. */
export function isNearMiss(a: string, b: string): boolean {
  const longest = Math.max(a.length, b.length)
  const allowed = longest < 3 ? 0 : longest < 7 ? 1 : 2
  return (
    a !== b &&
    Math.abs(a.length - b.length) <= allowed &&
    distance(a.toLowerCase(), b.toLowerCase()) <= allowed
  )
}

const constructors = [
  Object,
  Array,
  String,
  Number,
  Function,
  Promise,
  Map,
  Set,
  RegExp,
  Date,
  Error,
  Symbol,
  Buffer,
  Uint8Array,
  URL,
  URLSearchParams,
]

export const builtInProperties: ReadonlySet<string> = new Set(
  [
    Math,
    JSON,
    Reflect,
    console,
    process,
    ...constructors,
    ...constructors.map((made) => made.prototype as object),
  ].flatMap((holder) => Object.getOwnPropertyNames(holder)),
)

export const builtInNames: ReadonlySet<string> = new Set([
  ...Object.getOwnPropertyNames(globalThis),
  ...'require module exports arguments __dirname __filename define window document self'.split(' '),
])

/** Names that do the opposite or nearly the same, and so get written for each other. */
const siblingGroups = [
  'push unshift',
  'pop shift',
  'push concat',
  'slice splice',
  'slice substring substr',
  'map forEach filter',
  'map flatMap',
  'some every',
  'find filter findIndex',
  'find findLast',
  'find some',
  'reduce reduceRight',
  'indexOf lastIndexOf',
  'indexOf includes',
  'startsWith endsWith includes',
  'toLowerCase toUpperCase',
  'trim trimStart trimEnd',
  'trimLeft trimRight',
  'padStart padEnd',
  'replace replaceAll',
  'charAt charCodeAt codePointAt',
  'test exec',
  'match matchAll search',
  'split join',
  'sort toSorted',
  'reverse toReversed',
  'sort reverse',
  'keys values entries',
  'keys getOwnPropertyNames',
  'min max',
  'floor ceil round trunc',
  'sin cos tan',
  'call apply bind',
  'then catch finally',
  'resolve reject',
  'all allSettled race any',
  'get has',
  'add delete',
  'set get',
  'length size',
  'parse stringify',
  'on once off',
  'addListener removeListener',
  'addEventListener removeEventListener',
  'parseInt parseFloat Number',
  'isNaN isFinite isInteger',
  'setTimeout setInterval',
  'clearTimeout clearInterval',
  'encodeURI encodeURIComponent',
  'decodeURI decodeURIComponent',
  'encodeURIComponent decodeURIComponent',
  'toFixed toPrecision',
  'getDate getDay',
  'getYear getFullYear',
  'join resolve',
  'basename dirname extname',
  'Error TypeError RangeError SyntaxError',
].map((group) => group.split(' '))

export const siblingsOf = (name: string): string[] => [
  ...new Set(
    siblingGroups
      .filter((group) => group.includes(name))
      .flatMap((group) => group.filter((other) => other !== name)),
  ),
]
