import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'
import { version } from '../../core/version.ts'
import type { Credentials } from '../../gate/identity.ts'
import type { Service } from '../../host/service.ts'
import type { UseCaseName } from '../../host/use-cases.ts'
import { plainly } from '../../use-case/input-problems.ts'
import type { Caller } from '../../use-case/use-case.ts'
import { agentSignIn } from './identity.ts'
import { strictInput } from './strict-input.ts'
import { tools } from './tools.ts'

const instructions = `Countersign is the gate that changes to this project pass through. Do not edit the project's files yourself: \
send a unified diff against them with propose_change, then call wait_for_verdict. If the proof is failing or changes are \
requested, read get_evidence and the comments, and answer with revise_change. Only people approve and apply.`

const MUTANTS_WAIT_SECONDS = 30

type Arguments = Record<string, unknown>

/** Serves on stdin and stdout. `folder` is the project of a patch that names none. */
export async function startMcp(service: Service, credentials: Credentials, folder: string) {
  // The SDK checks a tool's arguments itself, before the service sees them.
  z.config({ customError: plainly })
  const signIn = await agentSignIn(service, credentials)

  async function asSubmission({ id, ...given }: Arguments, caller: Caller): Promise<Arguments> {
    if (typeof id !== 'string') return { project: folder, ...given }
    const { title, project } = await service.call('change.show', { id }, caller)
    return { title, project: project?.id ?? folder, ...given, revises: id }
  }

  /** A proposal answers with the verdict, and the tools that an agent calls next wait for its mutants. */
  async function afterMutants(given: Arguments, caller: Caller): Promise<Arguments> {
    const allowed = typeof given.waitSeconds === 'number' ? given.waitSeconds : MUTANTS_WAIT_SECONDS
    const deadline = Date.now() + allowed * 1000
    await service.call('mutants.wait', { id: String(given.id), waitSeconds: Math.floor(allowed) }, caller)
    return 'waitSeconds' in given
      ? { ...given, waitSeconds: Math.max(0, (deadline - Date.now()) / 1000) }
      : given
  }

  const preparers: Partial<Record<UseCaseName, typeof asSubmission>> = {
    'patch.submit': asSubmission,
    'change.wait': afterMutants,
    'change.evidence': afterMutants,
  }

  const server = new McpServer({ name: 'countersign', version }, { instructions })
  for (const [name, { useCase, description, input, readOnly, shape }] of Object.entries(tools)) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false }
    // The SDK turns what is thrown into a result with `isError`, which the model gets to read.
    server.registerTool(
      name,
      { description, inputSchema: input, annotations },
      async (given: Arguments, { signal }) => {
        const caller = { actor: await signIn(), door: 'mcp', signal } as const
        const request = await (preparers[useCase]?.(given, caller) ?? given)
        const answer = { ...shape((await service.call(useCase, request as never, caller)) as never) }
        return {
          content: [{ type: 'text' as const, text: JSON.stringify(answer) }],
          structuredContent: answer,
        }
      },
    )
  }
  // Reading would keep the process alive.
  server.server.onclose = () => process.stdin.destroy()
  await server.connect(new StdioServerTransport(strictInput(process.stdin)))
  return server
}
