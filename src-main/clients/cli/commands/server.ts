import { realpath } from 'node:fs/promises'
import type { Command } from 'commander'
import { Refusal } from '../../../core/refusal.ts'
import { examples, wholeNumber } from '../options.ts'
import { credentialsFor, type GlobalOptions, print, withService } from '../session.ts'
import { requiredDatabaseUrl, requiredRedisUrl } from '../team-environment.ts'

/** One Ctrl+C may arrive twice: from the terminal, and from the launcher. A later one ends the process at once. */
const ECHO_MS = 1000

/** Asked for before anything is printed, so that a signal sent on seeing that is never missed. */
const stopSignal = () =>
  new Promise<void>((resolve) => {
    function stop() {
      resolve()
      setTimeout(() => process.off('SIGINT', stop).off('SIGTERM', stop), ECHO_MS).unref()
    }
    process.on('SIGINT', stop).on('SIGTERM', stop)
  })

function addServe(program: Command): void {
  program
    .command('serve')
    .description("serve the HTTP API; with DATABASE_URL and REDIS_URL, as a team's server")
    .option('--port <port>', '0 picks a free one', wholeNumber(0, 65_535), 4780)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--rate-limit <count>', 'requests a minute for each actor', wholeNumber(1, 1e9), 6000)
    .addHelpText('after', examples('token create --for developer', 'serve --port 0'))
    .action(
      ({ port, host, rateLimit }: { port: number; host: string; rateLimit: number }, command: Command) => {
        const databaseUrl = process.env.DATABASE_URL ? requiredDatabaseUrl() : undefined
        const redisUrl = databaseUrl && process.env.REDIS_URL
        return withService(command, { serving: true, databaseUrl, redisUrl }, async (service, options) => {
          const { startServer } = await import('../../http/server.ts')
          const server = await startServer(service, { host, port, requestsPerMinute: rateLimit })
          const stopped = stopSignal()
          // On one line, since whoever reads it can't wait for the output to end.
          console.log(
            options.json
              ? JSON.stringify({ url: server.url, port: server.port })
              : `Listening on ${server.url}`,
          )
          await stopped
          await server.close()
        })
      },
    )
}

function addWorker(program: Command): void {
  program
    .command('worker')
    .description("make the plans that a team's servers queue; needs DATABASE_URL and REDIS_URL")
    .option('--concurrency <count>', 'plans at once', wholeNumber(1, 1000), 4)
    .addHelpText('after', examples('worker --base-url http://localhost:11434/v1 --model qwen3-coder'))
    .action(({ concurrency }: { concurrency: number }, command: Command) => {
      const [databaseUrl, redisUrl] = [requiredDatabaseUrl(), requiredRedisUrl()]
      return withService(command, { databaseUrl }, async (service, options) => {
        const worker = await service.startWorker(redisUrl, concurrency)
        const stopped = stopSignal()
        if (!options.model) console.error('No --model is given, so every plan will be refused.')
        console.log(options.json ? JSON.stringify({ concurrency }) : 'Waiting for plans to make.')
        await stopped
        await worker.close()
      })
    })
}

function addMcp(program: Command): void {
  program
    .command('mcp [dir]')
    .description('let an MCP client prove its work and propose changes, over stdio, in the agent role')
    .addHelpText('after', examples('trust # so that its checks may run here', 'mcp'))
    .action(async (given: string | undefined, _options: object, command: Command) => {
      const folder = await realpath(given ?? '.').catch(() => {
        throw new Refusal('not_found', `There is no folder at ${given}. Check the path.`)
      })
      await withService(command, {}, async (service, { as: actor }) => {
        const { startMcp } = await import('../../mcp/server.ts')
        const clientLeft = new Promise((left) => process.stdin.once('end', left).once('close', left))
        const server = await startMcp(
          service,
          { actor, token: process.env.COUNTERSIGN_TOKEN || undefined },
          folder,
        )
        await Promise.race([clientLeft, stopSignal()])
        await server.close()
      })
    })
}

function addHost(program: Command): void {
  program
    .command('host')
    .description('serve an editor, such as the VS Code extension, with JSON-RPC on stdio')
    .action(async (_options: object, command: Command) => {
      const { as: actor, baseUrl, model } = command.optsWithGlobals<GlobalOptions>()
      const stopped = stopSignal()
      const { serveEditor } = await import('../../editor/serve.ts')
      await serveEditor({ credentials: credentialsFor(actor), model: { baseUrl, model } }, stopped)
    })
}

export function addServerCommands(program: Command): void {
  addServe(program)
  addWorker(program)
  addMcp(program)
  addHost(program)

  program
    .command('first-admin <id>')
    .description("start a team's store in DATABASE_URL, and print its first Admin's token")
    .option('--name <name>')
    .addHelpText('after', examples('first-admin ops --name "Operations"'))
    .action((id: string, { name }: { name?: string }, command: Command) =>
      withService(command, { databaseUrl: requiredDatabaseUrl() }, async (service, options) => {
        const json = await service.createFirstAdmin({ id, name })
        print({ json, text: json.token }, options)
      }),
    )
}
