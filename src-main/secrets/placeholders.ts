const blanked = /x{5}|\*{3}|\.{3}|…|0{8}|EXAMPLE|__SECRET_/i
const reference =
  /\$[{(]|\{\{|^\$[A-Za-z_]\w*$|^\$\d$|[#%]\{|%\(|^%\w+%?$|^\{.*\}$|^<.*>$|^\[.*\]$|^__\w+__$|^@\w+@$|\b(env|environ|getenv|secrets|var)[.[(:]|^(ENC|op|vault|arn|ssm)[[(:]/
const asksForValue =
  /(^|[^a-z])(your|todo|tbd|fixme|insert|enter|replace|redacted|masked|here|xxx)([^a-z]|$)|place.?holder|change.?(me|this|it)|replace.?me|^your/i
const madeUp = /(^|[^a-z])(sample|dummy|fake|mock|test|demo|invalid|wrong|foo|bar)([^a-z]|$)|not.?(a.?)?real/i
const stockValue =
  /^((my|the|some|new|old|db|user)[-_]?)?(pass(w(or)?d)?|pwd|pw|secret|token|key|api[-_]?key|user(name)?|root|admin|guest|postgres|mysql|redis|none|null|nil|undefined|true|false|string|function|object|number|boolean|required|optional|disabled|enabled|inherit|default|unknown|hidden|x-oauth-basic)$/i

/** Whether some run of it switches between letters, digits and cases as often as generated keys do. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z0-9+/]{16,}/g) ?? []).some((run) => {
    const words = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []
    return run.length / words.length < 3.2
  })
}

/** A key with the right prefix, whose body was struck out or comes from its vendor's documentation. */
export const isBlanked = (value: string): boolean => blanked.test(value)

/** A value that stands for a secret and is not one: a template, a variable or a hint to the reader. */
export function isPlaceholder(value: string): boolean {
  if (isBlanked(value) || reference.test(value) || stockValue.test(value)) return true
  return asksForValue.test(value) && !looksRandom(value)
}

/** A placeholder, or a value that says it was made up. */
export const isStandIn = (value: string): boolean =>
  isPlaceholder(value) || (madeUp.test(value) && !looksRandom(value))
