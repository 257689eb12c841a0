import { z } from 'zod'
import { signer } from '../../audit/inputs.ts'
import { outsideStore } from '../../audit/outside-store.ts'
import { parseSigners } from '../../core/audit/chain.ts'
import { errorCode, messageOf, Refusal } from '../../core/refusal.ts'
import { gateUseCase, parseInput } from '../../use-case/use-case.ts'

const input = z.object({ file: z.string().min(1), signer })

/** Needs no store, so that a stranger can use it. */
export async function verifyExportFile(given: z.input<typeof input>) {
  const { file, signer } = parseInput(input, given)
  const { verifyExport } = await import('../../../resources/verifier/bundle.mjs')
  try {
    return await verifyExport(file, signer ? parseSigners(signer) : null)
  } catch (cause) {
    const next = 'Give the path of an export in the format jsonl or bundle; CSV, HTML and PDF are not signed.'
    if (errorCode(cause) === 'ENOENT') throw new Refusal('not_found', `There is no file ${file}. ${next}`)
    throw new Refusal('invalid', `Cannot verify ${file}: ${messageOf(cause)}. ${next}`, { cause })
  }
}

export const verifyFile = gateUseCase({
  summary: 'Verify a JSONL export or a bundle, from this store or any other.',
  attempt: 'verify an export',
  needs: 'read',
  withheld: true,
  input,
  handler: async ({ file, signer }, { home }) =>
    verifyExportFile({ file: await outsideStore(file, home), signer }),
})
