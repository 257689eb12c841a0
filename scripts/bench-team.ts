// `npm run bench:team [-- --rounds N]`: the load test, measured, beside one server and three clients.
import { isDeepStrictEqual, parseArgs } from 'node:util'
import { startPostgres } from '../test/support/postgres.ts'
import { startRedis } from '../test/support/redis.ts'
import { runLoad } from '../test/team/load.ts'
import { stop } from './setup/run.js'

process.env.COUNTERSIGN_BUILD ??= 'out'

const rounds = Number(parseArgs({ options: { rounds: { type: 'string', default: '10' } } }).values.rounds)
if (!Number.isInteger(rounds) || rounds < 1) stop('--rounds must be a whole number above 0.')
const loads = [
  { servers: 1, clients: 3, rounds: rounds * 5 },
  { servers: 1, clients: 50, rounds },
  { servers: 2, clients: 50, rounds },
]

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b)
  return [0.5, 0.95, 0.99]
    .map((share) => Math.round(sorted[Math.ceil(share * sorted.length) - 1]!))
    .join(' / ')
}

const [postgres, redis] = await Promise.all([startPostgres({ durable: true }), startRedis()])
try {
  console.log(
    '| Servers | Clients | Requests | Requests/s | Proposal ms | Vote ms | Lost or doubled | Chain |',
  )
  console.log(`|${' --- |'.repeat(8)}`)
  for (const load of loads) {
    const places = { databaseUrl: await postgres.createDatabase(), redisUrl: redis.url }
    const { latencies, seconds, faults, found, events } = await runLoad({ ...load, ...places })
    const changes = load.clients * load.rounds
    const expected = { changes, signedTwice: changes, approvalEvents: 2 * changes, intact: found.intact }
    const exact = faults.length === 0 && isDeepStrictEqual(found, expected)
    const requests = latencies.propose.length + latencies.vote.length
    const cells = [
      load.servers,
      load.clients,
      requests,
      Math.round(requests / seconds),
      spread(latencies.propose),
      spread(latencies.vote),
      exact ? 'none' : JSON.stringify({ found, faults: faults.slice(0, 5) }),
      found.intact ? `${events} events verify` : 'BROKEN',
    ]
    console.log(`| ${cells.join(' | ')} |`)
    if (!exact || !found.intact) process.exitCode = 1
  }
  console.log('\nTimes are the median / 95th / 99th percentile.')
} finally {
  await Promise.all([postgres.stop(), redis.stop()])
}
