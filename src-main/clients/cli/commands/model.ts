import { type Command, InvalidArgumentError } from 'commander'
import type { ModelSettings } from '../../../core/model.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { Output } from '../../../host/use-cases.ts'
import { examples, positiveNumber, wholeNumber } from '../options.ts'
import { type GlobalOptions, inSession } from '../session.ts'
import { plain } from '../terminal.ts'

interface Options extends GlobalOptions {
  provider?: string
  escalateTo?: string
  context?: number
  price?: ModelSettings['price']
  maxDollars?: number | 'none'
  clear?: boolean
}

type Settings = Output<'settings.show'>

function price(text: string): ModelSettings['price'] {
  const [, input, output] = /^\s*(\d*\.?\d+)\s*,\s*(\d*\.?\d+)\s*$/.exec(text) ?? []
  if (input && output) return { input: Number(input), output: Number(output) }
  throw new InvalidArgumentError('It must be two numbers, for input and output, such as 0.3,0.9.')
}

function namedModel({ provider, baseUrl, model }: Options, { presets }: Settings) {
  const preset = presets.find(({ id }) => id === provider)
  if (provider && !preset) {
    const ids = presets.map(({ id }) => id).join(', ')
    throw new Refusal('invalid', `There is no provider "${provider}". Choose one of ${ids}.`)
  }
  const url = baseUrl ?? preset?.baseUrl
  return url && model ? { provider: provider ?? 'custom', baseUrl: url, model } : null
}

/** The model to test and save: a new one, or the saved one with other particulars. null when none is edited. */
function chosenModel(options: Options, settings: Settings) {
  const { escalateTo, context, price: given, clear } = options
  const named = namedModel(options, settings)
  if (!named && (clear || !(escalateTo || context || given))) return null
  const first = named ?? settings.model
  if (!first) {
    const purpose = escalateTo ? ' to escalate from' : ''
    throw new Refusal('invalid', `No model is set${purpose}. Give --base-url and --model too.`)
  }
  return {
    ...first,
    ...(escalateTo && { escalationModel: escalateTo }),
    ...(context && { contextTokens: context }),
    ...(given && { price: given }),
  }
}

function describe({ model, budget }: Settings): string {
  const limit = budget.dollars === null ? '' : ` A run stops at $${budget.dollars}.`
  return (
    plain(model ? `Reviews send code to ${model.model} at ${model.baseUrl}.` : 'No model is set.') + limit
  )
}

export function addModelCommand(program: Command): void {
  program
    .command('model')
    .description('show the saved model, or save the one given by --base-url and --model')
    .option('--provider <id>', 'a preset, such as openai, anthropic or nebius; it stands for --base-url')
    .option('--escalate-to <name>', 'a stronger model at the same endpoint, for when the first is stuck')
    .option(
      '--context <tokens>',
      'its context window, in place of what the endpoint says',
      wholeNumber(1024, 1e8),
    )
    .option('--price <in,out>', 'dollars for a million tokens, in place of what the endpoint says', price)
    .option('--max-dollars <amount>', "a run's budget, or none", (text) =>
      text === 'none' ? text : positiveNumber(text),
    )
    .option('--clear', 'go back to having no model')
    .addHelpText(
      'after',
      examples(
        'model --base-url http://localhost:11434/v1 --model qwen3-coder',
        'model --provider openai --model NAME --price 1.25,10 --max-dollars 2',
      ),
    )
    .action((_options: Options, command: Command) => {
      const options = command.optsWithGlobals<Options>()
      const { provider, baseUrl, model, maxDollars, clear } = options
      if (Boolean(baseUrl ?? provider) !== Boolean(model))
        command.error(`error: a model needs both ${provider ? '--provider' : '--base-url'} and --model`)
      return inSession(command, async ({ call }) => {
        const before = await call('settings.show', {})
        const chosen = chosenModel(options, before)
        if (chosen) console.error(plain((await call('model.test', { model: chosen })).message))
        const edits = {
          ...((chosen || clear) && { model: chosen }),
          ...(maxDollars && {
            budget: { ...before.budget, dollars: maxDollars === 'none' ? null : maxDollars },
          }),
        }
        const after = Object.keys(edits).length > 0 ? await call('settings.set', edits) : before
        return { json: after.model, text: describe(after) }
      })
    })
}
