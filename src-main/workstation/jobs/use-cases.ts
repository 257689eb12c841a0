import { z } from 'zod'
import { may } from '../../core/approvals/roles.ts'
import { someId, workstationUseCase } from '../context.ts'
import { liveJobs, untilEnded } from './live.ts'
import { cancelJob } from './orders.ts'

export const list = workstationUseCase({
  summary: 'List the runs, proofs and mutants that are going on in any process, oldest first.',
  attempt: 'list what is going on',
  needs: 'read_own',
  input: z.object({}),
  async handler(_input, { jobs, store, home, actor }) {
    await jobs.sweep()
    return (await liveJobs(store.db, home))
      .filter(({ requester }) => may(actor.role, 'read') || requester === actor.id)
      .map((job) => ({ ...job, here: jobs.own.has(job.id) }))
  },
})

export const wait = workstationUseCase({
  summary: 'Wait for a run, a proof or mutants of any process to end.',
  attempt: 'wait for a run',
  needs: 'read',
  input: z.object({ id: someId }),
  handler: ({ id }, context) => untilEnded(context, id),
})

export const cancel = workstationUseCase({
  summary: 'Stop a run, a proof or mutants, in any process. What it has proved stays.',
  attempt: 'cancel a run',
  needs: 'run',
  input: z.object({ id: someId }),
  handler: ({ id }, context) => cancelJob(context, id),
})
