import { messageOf } from '../../core/refusal.ts'
import { traced } from '../../core/tracing.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { stoppable } from '../stoppable.ts'
import type { ActiveRun, RunOutcome } from './active-run.ts'
import { withTraceExport } from './traces.ts'

export type Work = (run: ActiveRun, signal: AbortSignal) => Promise<RunOutcome>

/** Does a run's work, and turns a failure or a stop into its outcome. */
export async function attempt(run: ActiveRun, work: Work): Promise<RunOutcome> {
  return stoppable(
    run.context,
    async (signal): Promise<RunOutcome> => {
      const name = run.state.kind
      const failed = (error: unknown): RunOutcome => ({
        end: 'failed',
        remarks: [explainFailure(error, `finish the ${name}`, run.context.home).message],
      })
      const ending = await withTraceExport(run.context, () =>
        traced(name, { 'countersign.run.id': run.state.id }, () => work(run, signal)),
      ).catch(failed)
      return signal.aborted ? { end: 'cancelled', remarks: [messageOf(signal.reason)] } : ending
    },
    run.project,
  ).catch((error: unknown) => ({ end: 'cancelled', remarks: [messageOf(error)] }))
}
