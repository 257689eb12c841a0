import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useSettled } from '../bridge/use-settled.ts'
import { type Draft, policyJson, policyOf, thresholdLabels, thresholds } from './store.ts'

type Fault = NonNullable<RequestOutput<'desktop.checkPolicy'>>

/** A fault in the form's own words, which has labels where the policy's text has keys. */
function inWords({ path: [, index, part], reason }: Fault, { rules }: Draft): string {
  const labelled = thresholds.reduce((text, key) => text.replaceAll(key, `“${thresholdLabels[key]}”`), reason)
  if (typeof index !== 'number') return `${labelled}.`
  const glob = rules[index]?.glob.trim().slice(0, 60)
  const rule = `The ${String(part)} of rule ${index + 1}${glob ? `, “${glob}”,` : ''}`
  return `${labelled.replace(`pathRules[${index}].${String(part)}`, () => rule)}.`
}

const textOf = (draft: Draft) => policyJson(policyOf(draft))

/** Why the draft can't be saved, if it can't. */
export async function faultOf(draft: Draft): Promise<string | null> {
  const fault = await call('desktop.checkPolicy', { text: textOf(draft) })
  return fault && inWords(fault, draft)
}

/** The same, once the user pauses. A rule that has just been added, and has no glob yet, is no fault so far. */
export function useFault(draft: Draft | undefined): string | null {
  const rules = draft?.rules.map((rule) => ({ ...rule, glob: rule.glob || '**' })) ?? []
  const typed = draft ? textOf({ ...draft, rules }) : ''
  const text = useSettled(typed)
  const fault = useQuery('desktop.checkPolicy', text ? { text } : null, { on: 'never' }).data
  return draft && fault && text === typed ? inWords(fault, draft) : null
}
