import type { WorkstationContext } from '../context.ts'
import { settingsOf } from '../settings/current.ts'

/** The tracer is the process's, so runs that overlap share one exporter and the last of them stops it. */
let shared: { users: number; exporter: Promise<{ stop(): Promise<void> }> } | null = null

export async function withTraceExport<T>(context: WorkstationContext, work: () => Promise<T>): Promise<T> {
  const endpoint = (await settingsOf(context)).traceEndpoint ?? process.env.OTEL_EXPORTER_OTLP_ENDPOINT
  if (!endpoint) return work()
  const { startTraceExport } = await import('../../fixers/agent/trace-export.ts')
  const current = (shared ??= { users: 0, exporter: startTraceExport(endpoint) })
  current.users++
  try {
    await current.exporter
    return await work()
  } finally {
    if (--current.users === 0) {
      shared = null
      await (await current.exporter).stop()
    }
  }
}
