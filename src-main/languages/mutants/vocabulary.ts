// What the mutants of every language share: the swaps, and the names that show code to be not worth a fault.

const bothWays = (pairs: string): ReadonlyMap<string, string> =>
  new Map(
    pairs.split(/,\s*/).flatMap((pair) => {
      const [one = '', other = ''] = pair.split(' ')
      return [
        [one, other],
        [other, one],
      ] as const
    }),
  )

export const boundaries = bothWays('< <=, > >=')
export const arithmetic = new Map([...bothWays('+ -, * /, += -=, *= /=, ++ --'), ['%', '*']])
export const logic = bothWays('== !=, && ||, and or')
export const truths = bothWays('true false, True False')
export const oppositeCalls = bothWays(
  `min max, Min Max, floor ceil, Floor Ceil, some every, any all, anyMatch allMatch, startsWith endsWith,
   startswith endswith, starts_with ends_with, HasPrefix HasSuffix, ToUpper ToLower, trimStart trimEnd, lstrip rstrip`,
)

/** Methods that give a value of the kind that they are called on, so that the call can be left out. */
export const tidies =
  /^(trim|strip|lower|upper|casefold|to(Locale)?(Lower|Upper)Case|filter|slice|substring|replace(All)?|sort|toSorted|reverse|toReversed)$/

const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)

const logger = /^(console|s?log|klog|glog|logs|logger|logging|logrus|tracing|warnings|stderr|stdout)$/
const logs =
  /^(log[f]?|logln|e?print(f|ln)?|pprint|debugf?|dbg|trace|info|warn|warning|warnf|deprecate|deprecated)$/

/** `callee` is the dotted name of what is called. */
export function isLogging(callee: string): boolean {
  const parts = callee.replace(/!$/, '').split(/\??\.|::/)
  const [owners, own] = [parts.slice(0, -1), wordsOf(parts.at(-1) ?? '').filter(Boolean)]
  if (owners.some((owner) => /^(math|np|numpy|torch|cmath|f32|f64)$/i.test(owner))) return false
  if (owners.some((owner) => logger.test(wordsOf(owner.replace(/\(.*/s, '')).at(-1) ?? ''))) return true
  const isAboutLogs =
    own.length > 1 && (/^(log|debug|warn|print)$/.test(own[0]!) || /^(log|warning)$/.test(own.at(-1)!))
  return isAboutLogs || (own.length === 1 && logs.test(own[0]!))
}

export const isAssertion = (callee: string): boolean =>
  /(^|\.)(debug_)?(assert(_\w+|[A-Z]\w*)?|invariant|requireNonNull|check(Argument|State|NotNull))(!|\.\w+)?$/.test(
    callee,
  )

/** Its arguments are a message, a wait, a size to reserve, or a name that only tools read. */
export const takesNoBehaviour = (callee: string): boolean =>
  /(Error|Exception|Warning|Errorf)$|^errors\.\w+$|^(panic|unreachable|unimplemented|todo|bail|anyhow)!?$|\.expect$/.test(
    callee,
  ) ||
  /(^|\.|::)(require|Symbol|TypeVar|NewType|ParamSpec|gettext|_|[sS]leep|with_capacity|reserve|Grow|getLogger)$/.test(
    callee,
  )

/** A value that goes by this name is for people to read, or only tunes speed. */
export const namesNoBehaviour = (name: string): boolean =>
  /^(message|msg|description|help|usage|hint|doc|reason|warning|version|timeout|delay|capacity|stacklevel|uid)s?$/.test(
    wordsOf(name).findLast((word) => word !== '' && !/^(ms|seconds|text)$/.test(word)) ?? '',
  ) || /^(__\w+__|TYPE_CHECKING)$/.test(name)

export const isProse = (text: string): boolean =>
  /\p{L}{2}[,:.!?]? +\S|\S +\p{L}{2}|\p{L}{2}[,:] $/u.test(text)

/**
 * Whether both branches give the same when the two sides of a comparison are equal, as in a maximum, a clamp or an
 * absolute value. Moving that boundary changes nothing.
 */
export function meetsAtBoundary(
  ...code: [left: string, right: string, then: string, otherwise: string]
): boolean {
  const [left, right, then, otherwise] = code.map((text) =>
    text.replace(/\breturn\b|[\s;{}()]/g, ''),
  ) as typeof code
  if ([`${left}=${right}`, `${right}=${left}`, right].includes(then)) return true
  if (then === left && otherwise === right) return true
  return right === '0' && [then, otherwise].some((text) => text === `-${left}` || text === `${left}=-${left}`)
}
