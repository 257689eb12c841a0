import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { electronFolder, findElectron, libraryProblem } from '../../../../scripts/setup/electron.js'
import { hasDisplay } from '../../../../scripts/setup/run.js'
import { count } from '../../../core/words.ts'
import type { Diagnosis } from '../../../host/doctor.ts'
import { examples } from '../options.ts'
import { credentialsFor, type GlobalOptions, print } from '../session.ts'
import { paint, plain } from '../terminal.ts'

async function diagnoseAll({ as, baseUrl, model }: GlobalOptions): Promise<Diagnosis[]> {
  const { diagnose, diagnoseService, missing } = await import('../../../host/doctor.ts')
  return [
    await diagnose('Node', { required: true }, () => process.versions.node),
    ...(await diagnoseService(credentialsFor(as), { baseUrl, model })),
    await diagnose('Electron', {}, () => {
      const electron = findElectron() ?? missing('It is fetched when "countersign" first opens the window.')
      const problem = libraryProblem(electron)
      if (problem) missing(problem)
      return readFileSync(join(electronFolder, 'version'), 'utf8').trim()
    }),
    await diagnose('Display', {}, () =>
      hasDisplay
        ? 'There is one to open the window on'
        : missing('The window needs DISPLAY or WAYLAND_DISPLAY. Every other command works without.'),
    ),
  ]
}

function line({ name, ok, required, detail }: Diagnosis): string {
  const [style, word] = ok
    ? (['green', 'ok'] as const)
    : required
      ? (['red', 'problem'] as const)
      : (['yellow', 'optional'] as const)
  return `${paint(style, word.padEnd(8))}  ${name.padEnd(9)}  ${plain(detail)}`
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('report what is missing on this computer, and how to get it')
    .addHelpText('after', examples('doctor', 'doctor --json'))
    .action(async (_options: object, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions>()
      const parts = await diagnoseAll(options)
      const problems = parts.filter(({ ok, required }) => required && !ok).length
      const verdict = problems ? `${count(problems, 'problem')} to fix first.` : 'Countersign is ready.'
      const text = `${parts.map(line).join('\n')}\n\n${verdict}`
      print({ json: { ok: problems === 0, parts }, text, failed: problems > 0 }, options)
    })
}
