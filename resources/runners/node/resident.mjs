// Keeps a test runner loaded, and runs some of its tests again each time that a file has been changed on disk.
// src-main/proof/warm/resident-runner.ts starts it and sends the requests.
//
// A runner's resident.mjs exports `open(args, load)`, which gives the function that makes one run.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { jsonLine, MARK } from '../../repair/protocol.mjs'
import { literal } from './command-line.cjs'

const write = process.stdout.write.bind(process.stdout)
const exit = process.exit.bind(process)
const projectRequire = createRequire(join(process.cwd(), 'package.json'))
const load = (name) => import(pathToFileURL(projectRequire.resolve(name)).href)

const { adapter, args } = JSON.parse(process.env.COUNTERSIGN_RESIDENT)
delete process.env.COUNTERSIGN_RESIDENT
const run = await (await import(pathToFileURL(adapter).href)).open(args, load)

for await (const line of createInterface({ input: process.stdin })) {
  const { titles, ...request } = JSON.parse(line)
  const pattern = titles && `(${titles.map(literal).join('|')})$`
  const reading = await run({ ...request, pattern }).catch(() => exit(1))
  write(`\n${MARK}${jsonLine(reading)}`)
}
exit(0)
