import type { Command } from 'commander'
import { Refusal } from '../../../core/refusal.ts'
import { examples } from '../options.ts'
import { type GlobalOptions, inSession, type Session } from '../session.ts'
import { plain } from '../terminal.ts'

async function savedModel(call: Session['call']) {
  const { model } = await call('settings.show', {})
  if (!model)
    throw new Refusal('invalid', 'No model is set to escalate from. Give --base-url and --model too.')
  return model
}

export function addModelCommand(program: Command): void {
  program
    .command('model')
    .description('show the saved model, or save the one given by --base-url and --model')
    .option('--escalate-to <name>', 'a stronger model at the same endpoint, for when the first is stuck')
    .option('--clear', 'go back to having no model')
    .addHelpText('after', examples('model --base-url http://localhost:11434/v1 --model qwen3-coder'))
    .action((options: { escalateTo?: string; clear?: boolean }, command: Command) => {
      const { baseUrl, model } = command.optsWithGlobals<GlobalOptions>()
      if (Boolean(baseUrl) !== Boolean(model))
        command.error('error: a model needs both --base-url and --model')
      return inSession(command, async ({ call }) => {
        const { escalateTo } = options
        const named = baseUrl && model ? { provider: 'custom', baseUrl, model } : null
        const first = named ?? (escalateTo && !options.clear ? await savedModel(call) : null)
        const chosen = first && { ...first, escalationModel: escalateTo }
        if (chosen) console.error(plain((await call('model.test', { model: chosen })).message))
        const edits = chosen || options.clear
        const { model: json } = await (edits
          ? call('settings.set', { model: chosen })
          : call('settings.show', {}))
        return {
          json,
          text: json ? plain(`Reviews send code to ${json.model} at ${json.baseUrl}.`) : 'No model is set.',
        }
      })
    })
}
