import { trace } from '@opentelemetry/api'
import { Refusal } from '../../core/refusal.ts'

const EXPORT_MS = 3000

/** Sends this process's spans to an OTLP/HTTP collector. With no endpoint, nothing is loaded or sent. */
export async function startTraceExport(endpoint: string | null): Promise<{ stop(): Promise<void> }> {
  if (!endpoint) return { stop: async () => {} }
  const url = URL.parse(endpoint)
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Refusal(
      'invalid',
      `"${endpoint}" is not a trace endpoint. Give one such as http://localhost:4318.`,
    )
  }
  if (url.pathname === '/') url.pathname = '/v1/traces'
  const [{ BatchSpanProcessor, TracerProvider }, { OTLPTraceExporter }, { resourceFromAttributes }] =
    await Promise.all([
      import('@opentelemetry/sdk-trace'),
      import('@opentelemetry/exporter-trace-otlp-http'),
      import('@opentelemetry/resources'),
    ])
  const exporter = new OTLPTraceExporter({ url: url.href, timeoutMillis: EXPORT_MS })
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'countersign' }),
    spanProcessors: [new BatchSpanProcessor({ exporter })],
  })
  trace.setGlobalTracerProvider(provider)
  return {
    async stop() {
      trace.disable()
      // A collector that is down must not fail the work that it was only watching.
      await provider.shutdown().catch(() => {})
    },
  }
}
