import { exportRequest } from '../../audit/inputs.ts'
import { workstationUseCase } from '../context.ts'

export const SIGNER_HEADER = 'countersign-signer'

export const download = workstationUseCase({
  summary: 'Export the audit log, or the part of it that a filter keeps, as a stream of bytes.',
  attempt: 'export the audit log',
  needs: 'export',
  withheld: true,
  input: exportRequest,
  async handler(
    request,
    context,
  ): Promise<{ fingerprint: string; chunks: AsyncIterable<string | Uint8Array> }> {
    if (context.link) {
      const { headers, chunks } = await context.link.download('/api/audit/export', request, context.signal)
      return { fingerprint: headers.get(SIGNER_HEADER) ?? '', chunks }
    }
    const { exportStream } = await import('../../audit/export-stream.ts')
    return { fingerprint: context.store.key.fingerprint, chunks: exportStream(request, context) }
  },
})
