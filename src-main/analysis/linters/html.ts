import type { HtmlValidate } from 'html-validate'
import type { Problem } from '../problem.ts'
import { htmlRules } from '../rules/web-rules.ts'

async function loadValidator(): Promise<HtmlValidate> {
  const { HtmlValidate, StaticConfigLoader } = await import('html-validate')
  const rules = Object.fromEntries(Object.keys(htmlRules).map((name) => [name, 'error' as const]))
  return new HtmlValidate(new StaticConfigLoader({ root: true, elements: ['html5'], rules }))
}

let validator: Promise<HtmlValidate> | undefined

const templateSyntax = /\{\{|\{%|<%|<\?|\s(\*ng|v-|th:|:|\[)[\w.[\]-]+=/
/** A template has branches, and a fragment is completed elsewhere. */
const needsWholePage = /^(close-order|no-dup-id|no-dup-attr|parser-error|empty-title|wcag\/h30)$/

export async function lintHtml(text: string): Promise<Problem[]> {
  const report = await (await (validator ??= loadValidator())).validateString(text)
  const isWholePage = !templateSyntax.test(text) && /<(!doctype|html|body)\b/i.test(text)
  const messages = report.results.flatMap((result) => result.messages)
  // One misplaced tag puts every later one out of order too.
  const firstMisplaced = messages.find(({ ruleId }) => ruleId === 'close-order')
  return messages
    .filter((message) => message.ruleId !== 'close-order' || message === firstMisplaced)
    .filter(({ ruleId }) => isWholePage || !needsWholePage.test(ruleId))
    .filter(
      ({ ruleId, offset }) =>
        ruleId !== 'wcag/h37' || !/^[^>]*[:[.]alt\]?=/.test(text.slice(offset, offset + 1000)),
    )
    .map(({ ruleId, message, offset, size }) => ({
      rule: ruleId === 'parser-error' ? 'syntax-error' : `html/${ruleId}`,
      message:
        ruleId === 'parser-error'
          ? 'This markup is malformed: look for a missing quote or bracket.'
          : message,
      source: 'html-validate',
      start: offset,
      end: offset + size,
    }))
}

/** A page's inline scripts with everything else blanked, so that offsets carry over. Null if it has none. */
export function inlineScripts(text: string): string | null {
  let scripts = ''
  for (const match of text.matchAll(/<!--[^]*?-->|(<script\b[^>]*>)([^]*?)<\/script/gi)) {
    const [, tag, code = ''] = match
    if (!tag || code.trim() === '' || /\btype=(?!["']?(module|text\/javascript))/i.test(tag)) continue
    scripts += '\n;'.padEnd(match.index + tag.length - scripts.length) + code
  }
  return scripts === '' ? null : scripts
}
