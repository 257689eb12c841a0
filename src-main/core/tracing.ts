import { AsyncLocalStorage } from 'node:async_hooks'
import { type Attributes, ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'

const current = new AsyncLocalStorage<Span>()

/**
 * Runs `work` in a span, which goes nowhere unless an exporter was started. Attributes must hold no code and
 * no prompt; for that reason a failure records the error's class and not its message.
 */
export function traced<T>(
  name: string,
  attributes: Attributes,
  work: (span: Span) => Promise<T>,
): Promise<T> {
  const kind = 'server.address' in attributes ? SpanKind.CLIENT : SpanKind.INTERNAL
  const parent = current.getStore()
  const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT
  const span = trace.getTracer('countersign').startSpan(name, { kind, attributes }, context)
  return current.run(span, async () => {
    try {
      return await work(span)
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR })
      span.setAttribute('error.type', error instanceof Error ? error.name : '_OTHER')
      throw error
    } finally {
      span.end()
    }
  })
}
