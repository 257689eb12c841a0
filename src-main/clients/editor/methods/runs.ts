import { once } from 'node:events'
import { z } from 'zod'
import type { Finding } from '../../../core/finding.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { Run } from '../../../core/run.ts'
import type { Call } from '../../../host/use-cases.ts'
import { activityView, findingView, jobView, runView } from '../views/run.ts'
import { byId, inFolder, type Methods, text, type Under } from './method.ts'

const line = z.int().optional()
const done = () => null

async function latestRun(call: Call, path: string, kind: Run['kind'] | undefined): Promise<Run | null> {
  const latest = (await call('run.list', { path })).find((run) => run.kind === (kind ?? run.kind))
  return latest ? call('run.show', { id: latest.id }) : null
}

async function openFindings(call: Call, path: string): Promise<Finding[]> {
  const findings = (await latestRun(call, path, 'review'))?.findings ?? []
  return findings.filter(({ fixed, gone, dismissed }) => !fixed && !gone && !dismissed)
}

export const runMethods: Methods<Under<'run' | 'job' | 'finding'>> = {
  'run/review': {
    params: inFolder.extend({ scope: z.enum(['all', 'uncommitted']).optional() }),
    answer: async ({ folder, scope = 'all' }, { call, session }) =>
      runView(await call('run.review', { path: folder, scope: { kind: scope } }), session.actor),
  },
  'run/task': {
    params: inFolder.extend({
      request: text,
      context: z.array(z.object({ path: text, startLine: line, endLine: line })).optional(),
      agent: text.optional(),
      confirmPlan: z.boolean().optional(),
    }),
    async answer({ folder, agent, confirmPlan, ...task }, { call, session }) {
      const by = agent ? { agents: [agent] } : { confirmPlan }
      return runView(await call('run.task', { path: folder, ...task, ...by }), session.actor)
    },
  },
  'run/show': {
    params: byId,
    answer: async (run, { call, session }) => runView(await call('run.show', run), session.actor),
  },
  'run/latest': {
    params: inFolder.extend({ kind: z.enum(['review', 'task']).optional() }),
    async answer({ folder, kind }, { call, session }) {
      const run = await latestRun(call, folder, kind)
      return run && runView(run, session.actor)
    },
  },
  'run/wait': {
    params: byId,
    async answer(run, { call, session, signal }) {
      const cancelled = once(signal, 'abort').then(() => Promise.reject(signal.reason))
      return runView(await Promise.race([call('run.wait', run), cancelled]), session.actor)
    },
  },
  'run/activity': {
    params: byId,
    answer: async (run, { call }) => (await call('run.activity', run)).map(activityView),
  },
  'run/confirmPlan': { params: byId, answer: (run, { call }) => call('run.confirmPlan', run).then(done) },
  'run/answer': {
    params: byId.extend({ questionId: text, optionId: text.optional() }),
    answer: (answer, { call }) => call('run.answer', answer).then(done),
  },
  'run/steer': {
    params: byId.extend({ text }),
    answer: (message, { call }) => call('run.steer', message).then(done),
  },
  'run/report': {
    params: byId,
    answer: async ({ id }, { call }) => ({ markdown: await call('run.report', { id, format: 'markdown' }) }),
  },
  'job/list': {
    params: inFolder,
    async answer({ folder }, { call }) {
      const { path } = await call('project.open', { path: folder })
      return (await call('job.list', {})).filter(({ project }) => project.path === path).map(jobView)
    },
  },
  'job/cancel': { params: byId, answer: (job, { call }) => call('run.cancel', job).then(done) },
  'finding/list': {
    params: inFolder,
    answer: async ({ folder }, { call }) => (await openFindings(call, folder)).map(findingView),
  },
  'finding/fix': {
    params: inFolder.extend({ id: text, agent: text.optional() }),
    async answer({ folder, id, agent }, { call, session }) {
      const finding = (await openFindings(call, folder)).find((each) => each.id === id)
      if (!finding)
        throw new Refusal('not_found', 'That finding is fixed, dismissed or gone. Review the project again.')
      const { path, line: startLine, endLine, rule, message } = finding
      const run = await call('run.task', {
        path: folder,
        request: `Fix ${rule} at ${path}:${startLine}: ${message}`,
        context: [{ path, startLine, endLine }],
        findingId: id,
        agents: agent ? [agent] : [],
      })
      return runView(run, session.actor)
    },
  },
  'finding/dismiss': {
    params: inFolder.extend({ id: text, reason: text }),
    answer: ({ folder, id, reason }, { call }) =>
      call('finding.dismiss', { path: folder, findingId: id, reason }).then(done),
  },
}
