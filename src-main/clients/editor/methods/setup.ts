import { z } from 'zod'
import type { Actor } from '../../../core/actor.ts'
import { incidentMessage } from '../../../core/approvals/requirements.ts'
import { roleLabels } from '../../../core/approvals/roles.ts'
import type { Project } from '../../../core/project.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { Call } from '../../../host/use-cases.ts'
import type * as Contract from '../contract.ts'
import type { Session } from '../session.ts'
import { inFolder, type Methods, nothing, text, type Under } from './method.ts'

const actorView = ({ id, name, role, demo }: Actor): Contract.Actor => ({
  id,
  name,
  role,
  roleLabel: roleLabels[role],
  demo,
})

const projectView = ({ id, name, path, trusted, git, warning }: Project): Contract.Project => ({
  id,
  name,
  folder: path,
  trusted,
  branch: git?.branch ?? null,
  warning,
})

async function statusOfActor(call: Call): Promise<Omit<Contract.Status, 'team'>> {
  const [me, incident] = await Promise.all([call('actor.me', {}), call('incident.show', {})])
  const banner = incident.enabled ? incidentMessage(incident) : null
  const { run, approve, apply, export: exporting, read } = me.refusals
  return {
    actor: actorView(me.actor),
    whyNoActor: null,
    refusals: { run: run ?? banner, approve: approve ?? banner, apply: apply ?? banner, export: exporting },
    incident: banner,
    model: read ? null : await call('model.current', {}),
  }
}

/** Answers while nobody is signed in and while a team's server is away, since that is when it is needed most. */
async function status({ call, session }: { call: Call; session: Session }): Promise<Contract.Status> {
  await session.connection()
  const own = await statusOfActor(call).catch((error: unknown) => {
    if (!(error instanceof Refusal) || !['unauthenticated', 'unavailable'].includes(error.code)) throw error
    const why = error.message
    const refusals = { run: why, approve: why, apply: why, export: why }
    return { actor: null, whyNoActor: why, refusals, incident: null, model: null }
  })
  // Afterwards, since those calls are what finds out whether the server answers.
  const server = await session.connection()
  const team = server && {
    url: server.url,
    connected: server.state === 'connected',
    needsToken: server.state === 'signed_out',
    problem: server.problem,
  }
  return { ...own, team }
}

export const setupMethods: Methods<Under<'status' | 'actor' | 'team' | 'model' | 'agent' | 'project'>> = {
  status: { params: nothing, answer: (_, context) => status(context) },
  'actor/list': {
    params: nothing,
    answer: async (_, { call }) =>
      (await call('actor.list', {})).filter(({ role }) => role !== 'agent').map(actorView),
  },
  'actor/switch': {
    params: z.object({ id: text, passphrase: text.optional() }),
    async answer({ id, passphrase }, context) {
      await context.session.switchTo({ actor: id, passphrase })
      return status(context)
    },
  },
  'team/connect': {
    params: z.object({ url: text, token: text }),
    async answer(server, context) {
      await context.session.connect(server)
      return status(context)
    },
  },
  'team/disconnect': {
    params: nothing,
    async answer(_, context) {
      await context.session.disconnect()
      return status(context)
    },
  },
  'model/endpoints': {
    params: nothing,
    answer: async (_, { call }) =>
      (await call('settings.show', {})).presets.map(({ label, baseUrl, needsKey, models, note }) => ({
        label,
        baseUrl,
        needsKey,
        models,
        note,
      })),
  },
  'model/list': {
    params: z.object({ baseUrl: text }),
    answer: ({ baseUrl }, { call }) => call('model.list', { baseUrl }),
  },
  'agent/list': {
    params: nothing,
    answer: async (_, { call }) =>
      (await call('agent.list', {})).map(({ id, name, path, install }) => ({
        id,
        name,
        installed: path !== null,
        install,
      })),
  },
  'project/open': {
    params: inFolder,
    answer: async ({ folder }, { call }) => projectView(await call('project.open', { path: folder })),
  },
  'project/trust': {
    params: inFolder.extend({ trusted: z.boolean() }),
    answer: async ({ folder, trusted }, { call }) =>
      projectView(await call('project.trust', { path: folder, trusted })),
  },
}
