// Verifies an audit export from Countersign with nothing but Node 20 or later.
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { verifyExport } from './bundle.mjs'
import { parseSigners } from './chain.mjs'

const USAGE = `Usage: node verify.mjs [FILE or FOLDER] [--signer FINGERPRINT[,FINGERPRINT]] [--json]
With no file, it verifies the unpacked bundle that it came in.`

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { signer: { type: 'string' }, json: { type: 'boolean' } },
    })
    const trusted = values.signer === undefined ? null : parseSigners(values.signer)
    if (values.signer !== undefined && !trusted) throw new Error('A fingerprint is 64 hexadecimal digits.')
    return {
      path: positionals[0] ?? fileURLToPath(new URL('..', import.meta.url)),
      trusted,
      json: values.json,
    }
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`)
    process.exit(2)
  }
}

const { path, trusted, json } = readArguments()
try {
  const result = await verifyExport(path, trusted)
  const lines = [
    result.intact ? result.summary : `FAILED. ${result.summary}`,
    ...(result.filter && Object.keys(result.filter).length > 0
      ? [`Filter: ${JSON.stringify(result.filter)}`]
      : []),
    ...result.signers.map((signer) => `Signed by ${signer}`),
    ...(result.intact && !result.pinned
      ? ['Anyone can make a key. Get the fingerprint from the log’s owner, and pass it with --signer.']
      : []),
  ]
  console.log(json ? JSON.stringify(result, null, 2) : lines.join('\n'))
  process.exitCode = result.intact ? 0 : 1
} catch (error) {
  console.error(`Cannot verify ${path}: ${error.message}.`)
  process.exitCode = 1
}
