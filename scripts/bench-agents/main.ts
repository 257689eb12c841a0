// Countersign's agent beside mini-swe-agent, with one model and one budget. docs/eval.md gives the method.
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Option } from 'commander'
import pLimit from 'p-limit'
import { positiveNumber, wholeNumber } from '../../src-main/clients/cli/options.ts'
import { messageOf } from '../../src-main/core/refusal.ts'
import { sandboxStatus } from '../../src-main/sandbox/sandbox.ts'
import { openJournal } from '../bench-replay/journal.ts'
import { type CaseOptions, chosenCases, modelOnCases } from '../eval/options.ts'
import { agents, type Attempt, attempt, type Terms } from './attempt.ts'
import { summary } from './summary.ts'

interface Options extends Terms, CaseOptions {
  agent?: Attempt['agent']
  run: string
  jobs: number
}

const program = modelOnCases('npm run bench:agents --')
  .addOption(new Option('--agent <name>', 'only this side').choices(agents))
  .addOption(
    new Option('--mini-commands <how>', 'mini-swe-agent reads commands from tool calls, or from code blocks')
      .choices(['tools', 'text'])
      .default('tools'),
  )
  .option('--turns <n>', 'model requests for one case', positiveNumber, 40)
  .option('--tokens <n>', 'tokens for one case, in and out', positiveNumber, 500_000)
  .option('--reply-tokens <n>', 'lowers a longer limit that an agent puts on a reply', positiveNumber)
  .option('--jobs <n>', 'attempts at once', wholeNumber(1, 32), 1)
  .option('--run <name>', 'names the results; a new name starts afresh', 'default')
  .option('--out <folder>', 'for the results and transcripts', join(tmpdir(), 'countersign-agents'))
const options = program.parse().opts<Options>()

try {
  const { problem } = await sandboxStatus()
  if (problem) throw new Error(`A model's commands run only in a sandbox. ${problem}`)
  const out = resolve(options.out)
  const { model, turns, tokens, run } = options
  const results = join(out, [run, encodeURIComponent(model), turns, tokens].join('-'))
  const journal = openJournal<Attempt>(join(results, 'attempts.jsonl'))
  const chosen = await chosenCases(options)
  const wanted = chosen.flatMap((spec) =>
    (options.agent ? [options.agent] : agents).map((agent) => ({ spec, agent })),
  )
  await pLimit(options.jobs).map(wanted, async ({ spec, agent }) => {
    if (journal.records.some((done) => done.id === spec.id && done.agent === agent)) return
    const transcript = join(results, agent, `${spec.id}.jsonl`)
    console.error(JSON.stringify(journal.add(await attempt(agent, spec, { ...options, out }, transcript))))
  })
  console.log(summary(journal.records.filter(({ id }) => chosen.some((spec) => spec.id === id))))
  console.log(`\nThe transcripts are in ${results}`)
} catch (error) {
  program.error(messageOf(error))
}
