import { isPlaceholder, isStandIn, looksRandom } from './placeholders.ts'
import { type Secret, spanOf } from './secret.ts'

const passwordName = /(pass(word|wd|phrase|code)?|pwd|secret)$/i
const secretName =
  /(?<keyword>pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|key|auth)(?:[_-]?(?:base|value|prod|live|\d{1,2}))?/
    .source
const typeAnnotation = /(?::[ \t]*&?(?:'static )?[Ss]tr(?:ing)?|[ \t]+string)?/.source
const operator = /["'`\]]{0,2}[^\S\r\n]{0,40}(?<operator>=>|:=|[!=]?==?|:|\|\||\?\?)[^\S\r\n]{0,40}/.source
const afterFlag = /(?<=\s--[\w-]{3,40}) (?!-)/.source
const quoted =
  /(?:\r?\n[ \t]{1,40})?[bru]?(?<quote>["'`])(?<quoted>(?:(?!\k<quote>)[^\\\r\n]|\\.){1,4096})\k<quote>/
    .source
const bare = /(?<bare>[^\s"'`,;&()[\]{}<>\\]{1,512})(?![^\s"'`,;&\\])/.source
// It starts at the keyword and the name is read backwards from there, which keeps the search linear.
// The value is only looked at, since it may hold the next assignment.
const assignment = new RegExp(
  `${secretName}${typeAnnotation}(?:${operator}|${afterFlag})(?=${quoted}|${bare})`,
  'dgi',
)

const secretKeyName =
  /(api|access|secret|private|signing|encryption|master|account|auth|license|app|client|service|admin|hmac|jwt|session)[_.-]?key$/i
/** Tokens of parsers and pagination, and keys that are meant to be seen. */
const harmlessName =
  /public|publishable|(page|next|continuation|cancell?ation|sync|design)[_-]?token$|[a-z]pass$|(^|[_.-])oauth$|^(old)?pwd$/

const envFile = /(^|\/)(\.env(rc)?([.-][^/]*)?|[^/]*\.env|\.dev\.vars)$/i
const settingsFile =
  /\.(ya?ml|ini|cfg|conf|cnf|properties|toml|tfvars|sh|bash|zsh|ps1|bat|cmd|txt|log|md|patch|diff)$|(^|\/)(\.[\w-]+rc|credentials|[^/]*(dockerfile|makefile)[^/]*)$/i
const translations = /(^|\/)(locales?|i18n|l10n|lang|translations?)\//i

const isCode = (value: string) =>
  /^[A-Za-z_$][\w$]*(\??\.[A-Za-z_$][\w$]*)+$|^[A-Z]+(_[A-Z\d]+)+$/.test(value)
const isLocation = (value: string) =>
  /^(\w+:\/\/|urn:|\.{0,2}\/[\w.-]+(\/|$)|~\/|[A-Z]:\\)|\.(pem|key|json|txt|[jt]s)$/.test(value)
const isVersionOrHash = (value: string) =>
  /^[~^>=<v]*\d+\.[\dx*]+|^(sha\d+[-:]|h1:|npm:|workspace:|\$2[aby]\$|\$argon2)/.test(value)

/** Settings that name a secret kept elsewhere, as Kubernetes, Helm, Docker and CI services have them. */
const referenceName =
  /existing|(^|[_.-])(pull|tls|ssl|cert(ificate)?s?|ca|from|external|k8s|kube(rnetes)?|docker|registry|credentials?|password|token|config|env)[_.-]secret([_.-]?key)?$/
const sharedSecretName = /client|jwt|session|sign|cookie|hmac|webhook|shared|consumer|ap[ip]_/
const isResourceName = (value: string) => /^[a-z][a-z\d]*([._-][a-z\d]+)*$/.test(value) && !looksRandom(value)

function namesSecret(name: string, value: string): boolean {
  if (!/secret/.test(name) || !isResourceName(value)) return false
  const isNamedLikeOne = /[._-](v\d{1,3}|credentials|creds|tls)$/.test(value)
  return referenceName.test(name) || (isNamedLikeOne && !sharedSecretName.test(name))
}

function couldBePassword(value: string, name: string): boolean {
  if (value.length < 6 || /[^!-~]|^[#.^]|\\[dws]|\[.*\]/.test(value)) return false
  if (/^[A-Za-z_.:/-]+$/.test(value)) {
    // Words joined as a name are a label or a constant. One long word that the name doesn't explain is not.
    return (
      looksRandom(value) ||
      (/^[a-z]{8,}$/.test(value) && !name.toLowerCase().replace(/\W|_/g, '').includes(value))
    )
  }
  return true
}

const couldBeToken = (value: string) =>
  /^[!-~]{12,}$/.test(value) && (looksRandom(value) || (/[A-Za-z]/.test(value) && /\d.*\d.*\d/.test(value)))

function isSecretValue(name: string, value: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()
  if (harmlessName.test(words) || namesSecret(words, value)) return false
  if (isStandIn(value) || isLocation(value) || isVersionOrHash(value)) return false
  // A test runner's count.
  if (/^pass$/i.test(name) && /^\d+$/.test(value)) return false
  if (isCode(value) && !looksRandom(value)) return false
  if (passwordName.test(name) || /secret[_.-]?key$/i.test(name)) return couldBePassword(value, name)
  return (!/key$/i.test(name) || secretKeyName.test(name)) && couldBeToken(value)
}

const assigned = (span: Pick<Secret, 'start' | 'end'>, name: string): Secret => ({
  ...span,
  kind: 'assigned',
  label: `The value of "${name}"`,
})

/** Any value in an environment file may be a secret, so either its name or its look is enough. */
function inEnvFile(text: string, path: string): Secret[] {
  const isHarmless = /example|sample|template|test|dist/i.test(path) ? isStandIn : isPlaceholder
  const line =
    /^\uFEFF?[ \t#]{0,40}(?:export[ \t]+)?(?<name>[\w.-]+)[ \t]*=[ \t]*(?:"(?<double>[^"\r\n]*)"|'(?<single>[^'\r\n]*)'|(?<bare>\S+))/dgm
  return [...text.matchAll(line)].flatMap((match) => {
    const name = match.groups?.name ?? ''
    const span = spanOf(match, 'double') ?? spanOf(match, 'single') ?? spanOf(match, 'bare')
    const value = span ? text.slice(span.start, span.end) : ''
    if (!span || value.length < 4 || isHarmless(value) || isLocation(value)) return []
    const named = /(KEY|SECRET|TOKEN|PASS(WORD|WD|PHRASE)?|PWD|AUTH|CREDENTIALS?|SALT)(_?\d+|_BASE)?$/i.test(
      name,
    )
    return (named || looksRandom(value)) && !/PUBLIC|PUBLISHABLE/i.test(name) ? [assigned(span, name)] : []
  })
}

/** Passwords and tokens that only their name gives away. An empty `path` is output or a command. */
export function findAssignedSecrets(text: string, path: string): Secret[] {
  if (translations.test(path)) return []
  const secrets = envFile.test(path) ? inEnvFile(text, path) : []
  const takesBareValues = path === '' || settingsFile.test(path)
  for (const match of text.matchAll(assignment)) {
    const span = spanOf(match, 'quoted') ?? spanOf(match, 'bare')
    if (!span) continue
    const value = text.slice(span.start, span.end)
    const before = text.slice(Math.max(0, match.index - 60), match.index)
    const name = (/[\w-]*$/.exec(before)?.[0] ?? '').replace(/^-+/, '') + match.groups?.keyword
    if (match.groups?.bare !== undefined) {
      // In source, a bare word is a variable, unless it is part of a string such as `?token=…` or `Password=…;`.
      const isTight = match[0].endsWith('=')
      const isInString = isTight && (looksRandom(value) || /[;?&][\w-]*$/.test(before))
      const isVariable = path === '' && /^[A-Za-z_]+$/.test(value) && !isTight
      if (!(takesBareValues || isInString) || isVariable) continue
    } else if (/\?\s*["'`]?[\w.]*$/.test(before) && match.groups?.operator === ':') continue
    if (isSecretValue(name, value)) secrets.push(assigned(span, name))
  }
  return secrets
}
