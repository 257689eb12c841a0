import { delimiter } from 'node:path'
import { z } from 'zod'
import { knownAgents } from '../../fixers/outside/catalogue.ts'
import { findProgram, installCommand } from '../../fixers/outside/find.ts'
import { userPath } from '../../sandbox/environment.ts'
import { workstationUseCase } from '../context.ts'

/** With what npm has added, since an agent may be one of the project's own tools. */
export const agentPath = async (): Promise<string> => [await userPath(), process.env.PATH].join(delimiter)

export const listAgents = workstationUseCase({
  summary: 'List the outside agents that are known by name, and where each is installed.',
  attempt: 'list outside agents',
  needs: 'read',
  input: z.object({}),
  async handler() {
    const path = await agentPath()
    return Promise.all(
      knownAgents.map(async (agent) => ({
        id: agent.id,
        name: agent.name,
        command: agent.argv.join(' '),
        path: await findProgram(agent.argv[0], path),
        install: installCommand(agent),
      })),
    )
  },
})
