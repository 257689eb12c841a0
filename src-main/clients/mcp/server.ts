import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'
import { canonicalJson, sha256 } from '../../core/bytes.ts'
import { version } from '../../core/version.ts'
import type { Credentials } from '../../gate/identity.ts'
import type { Service } from '../../host/service.ts'
import type { UseCaseName } from '../../host/use-cases.ts'
import { plainly } from '../../use-case/input-problems.ts'
import type { Caller } from '../../use-case/use-case.ts'
import { agentSignIn } from './identity.ts'
import { reportProgress, type Request } from './progress.ts'
import { Proofs, STILL_PROVING } from './proofs.ts'
import { strictInput } from './strict-input.ts'
import { tools } from './tools.ts'

const instructions = `Countersign proves changes to this project by running its tests. Edit the files with your own tools, \
and call prove_work before you say that you are done. If the proof is failing or strength.nextStep says so, fix the work and \
call it again; get_evidence has the failures in full. To suggest edits without making them, send a patch with propose_change. \
Only people approve, apply and sign.`

/** Clients commonly give up on a tool after a minute, unless they hear of its progress. */
const PROOF_WAIT_SECONDS = 50
const MUTANTS_WAIT_SECONDS = 30

type Arguments = Record<string, unknown>

/** Serves on stdin and stdout. `folder` is the project of a call that names none. */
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
    'work.submit': async (given) => ({ project: folder, ...given }),
    'change.wait': afterMutants,
    'change.evidence': afterMutants,
  }

  const proofs = new Proofs()

  async function prove(
    useCase: UseCaseName,
    { waitSeconds, ...input }: Arguments,
    caller: Caller,
    request: Request,
  ) {
    const work =
      useCase === 'work.submit' ? await service.call('work.identify', input as never, caller) : null
    const place = sha256(canonicalJson(work ? { ...input, project: work.path } : input))
    const usual = work && request._meta?.progressToken === undefined ? PROOF_WAIT_SECONDS : undefined
    const seconds = typeof waitSeconds === 'number' ? waitSeconds : usual
    const limits = seconds === undefined ? [] : [AbortSignal.timeout(Math.ceil(seconds * 1000))]
    return proofs.wait(
      { place, content: work?.digest ?? place },
      (signal) => service.call(useCase, input as never, { ...caller, signal }),
      AbortSignal.any([request.signal, ...limits]),
    )
  }

  const server = new McpServer({ name: 'countersign', version }, { instructions })
  for (const [name, { useCase, description, input, readOnly, shape }] of Object.entries(tools)) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false }
    // The SDK turns what is thrown into a result with `isError`, which the model gets to read.
    server.registerTool(
      name,
      { description, inputSchema: input, annotations },
      async (given: Arguments, request) => {
        using _progress = reportProgress(service, request)
        const caller = { actor: await signIn(), door: 'mcp', signal: request.signal } as const
        const prepared = await (preparers[useCase]?.(given, caller) ?? given)
        const output = await (useCase === 'work.submit' || useCase === 'patch.submit'
          ? prove(useCase, prepared, caller, request)
          : service.call(useCase, prepared as never, caller))
        const answer =
          output === STILL_PROVING
            ? {
                status: 'proving',
                next: `The checks are still running. Call ${name} again with the same arguments.`,
              }
            : { ...shape(output as never) }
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
