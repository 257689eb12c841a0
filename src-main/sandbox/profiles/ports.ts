import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'

const connectToHost = (port: number) => connect({ port, host: 'localhost', allowHalfOpen: true })

export async function isListening(port: number): Promise<boolean> {
  const socket = connectToHost(port)
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(5000) })
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}

/** Carries connections from a socket file, which the sandbox can see, to a port of this computer. */
export async function bridgePort(port: number, socketFile: string): Promise<() => void> {
  const open = new Set<Socket>()
  const server = createServer({ allowHalfOpen: true }, (inside) => {
    const outside = connectToHost(port)
    for (const [from, to] of [
      [inside, outside],
      [outside, inside],
    ] as const) {
      open.add(from)
      from.on('error', () => to.destroy()).on('close', () => open.delete(from))
      from.pipe(to)
    }
  })
  await once(server.listen(socketFile), 'listening')
  return () => {
    server.close()
    for (const socket of open) socket.destroy()
  }
}
