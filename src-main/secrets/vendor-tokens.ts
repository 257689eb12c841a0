import { isBlanked, looksRandom } from './placeholders.ts'
import type { Secret } from './secret.ts'

/**
 * secretlint's rules that we leave out. Those for keys and URLs mark more than the value, `gcp` reads files,
 * and `filter-comments` would let a comment in a change switch the guardrail off.
 */
const leftOut = /-(privatekey|basicauth|database-connection-string|gcp|filter-comments)$/

const vendorNames: Record<string, string> = {
  aws: 'AWS',
  npm: 'npm',
  github: 'GitHub',
  gitlab: 'GitLab',
  openai: 'OpenAI',
  sendgrid: 'SendGrid',
  huggingface: 'Hugging Face',
  'hashicorp-vault': 'Vault',
}

/** Formats that secretlint has no rule for. */
const moreFormats: [label: string, pattern: RegExp][] = [
  ['Google API key', /\bAIza[\w-]{35}(?![\w-])/],
  ['API key', /(?<![\w-])(sk|nvapi|tvly|xai|pplx|pypi)-[\w-]{24,}/],
  ['Webhook signing secret', /\bwhsec_\w{24,}/],
]

/** Longer runs are embedded data, such as an image. */
const MAX_TOKEN_LENGTH = 4096

/** Twenty or more. Spelled out, it is searched for in half the time that `{20,}` takes. */
const longWord = new RegExp(`${/[\w+/=.:@-]/.source.repeat(20)}+`, 'g')

async function loadSecretlint() {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ])
  // On by default, and it keeps an entry for every rule and call.
  secretLintProfiler.setEnabled(false)
  const config = {
    rules: rules
      .filter((rule) => !leftOut.test(rule.meta.id))
      .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
  }
  return async (content: string) => {
    const source = { content, filePath: 'words.txt', contentType: 'text' } as const
    return (await lintSource({ source, options: { config, noPhysicFilePath: true } })).messages
  }
}

let secretlint: ReturnType<typeof loadSecretlint> | undefined

function labelOf(ruleId: string): string {
  const vendor = ruleId.replace('@secretlint/secretlint-rule-', '')
  return `${vendorNames[vendor] ?? vendor.charAt(0).toUpperCase() + vendor.slice(1)} token`
}

const mayHoldToken = (word: string) =>
  word.length <= MAX_TOKEN_LENGTH &&
  (/\d[A-Za-z]{0,8}\d|[A-Z\d]{20}|_[A-Za-z]{30}/.test(word) || looksRandom(word))

/** Keys that their format gives away, whatever they are called. */
export async function findVendorTokens(text: string): Promise<Secret[]> {
  // secretlint makes some forty passes over its input, so it gets only the words that could be a key.
  const words = [...text.matchAll(longWord)].filter(([word]) => mayHoldToken(word))
  if (words.length === 0) return []
  const lint = await (secretlint ??= loadSecretlint())
  const tokens: Secret[] = []
  const add = (start: number, length: number, label: string) =>
    tokens.push({ start, end: Math.min(start + length, text.length), kind: 'token', label })

  for (const { ruleId, range, loc } of await lint(words.map(([word]) => word).join('\n'))) {
    const word = words[loc.start.line - 1]
    if (!word || loc.end.line !== loc.start.line) continue
    const token = word[0].slice(loc.start.column, loc.start.column + range[1] - range[0])
    // Two rules match a name along with its value; `findAssignedSecrets` marks the value alone.
    if (/^_authToken=|secret_?access/i.test(token)) continue
    add(word.index + loc.start.column, token.length, labelOf(ruleId))
  }
  for (const word of words) {
    for (const [label, pattern] of moreFormats) {
      const match = pattern.exec(word[0])
      if (match && looksRandom(match[0])) add(word.index + match.index, match[0].length, label)
    }
  }
  return tokens.filter(({ start, end }) => !isBlanked(text.slice(start, end)))
}
