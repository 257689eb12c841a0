import { Command, Option } from 'commander'
import { type Case, loadCases } from '../../test/cases/cases.ts'

export interface CaseOptions {
  cases: 'bugs' | 'injected'
  only: string
}

/** A command that tries one model on a list of cases. */
export const modelOnCases = (name: string): Command =>
  new Command(name)
    .requiredOption(
      '--base-url <url>',
      'an OpenAI-compatible endpoint; its key is read from COUNTERSIGN_API_KEY',
    )
    .requiredOption('--model <name>')
    .addOption(
      new Option('--cases <list>', 'historical bugs, or injected faults')
        .choices(['bugs', 'injected'])
        .default('bugs'),
    )
    .option('--only <pattern>', 'only the cases whose id matches', '')

export async function chosenCases({ cases, only }: CaseOptions): Promise<Case[]> {
  const chosen = (await loadCases(cases)).filter(({ id }) => new RegExp(only).test(id))
  if (chosen.length === 0) throw new Error(`No id among the ${cases} matches "${only}".`)
  return chosen
}
