import { fork } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { needsTwo } from '../support/gate.ts'
import { onEachStore } from './open-gate.ts'

const ROUNDS = 10

async function startRacer(options) {
  const child = fork(new URL('racer.ts', import.meta.url), [JSON.stringify(options)], { execArgv: [] })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    child.disconnect()
    await exited
  })
  await once(child, 'message')
  return async (action, who, change) => {
    child.send({ action, who, change })
    return (await once(child, 'message'))[0]
  }
}

onEachStore((openGate) => {
  test('two processes racing to approve and to apply produce one outcome', async () => {
    const gate = await openGate()
    const [one, other] = await Promise.all([startRacer(gate.options), startRacer(gate.options)])
    const race = async (action, change, first, second) =>
      (await Promise.all([one(action, first, change), other(action, second, change)])).toSorted((a, b) =>
        a.localeCompare(b),
      )

    for (let round = 0; round < ROUNDS; round++) {
      const change = await gate.propose(needsTwo)
      expect(await race('approve', change, 'lead', 'lead')).toEqual(['conflict', 'done'])
      expect((await gate.show(change)).status).toBe('pending')
      expect(await race('approve', change, 'developer', 'admin')).toEqual(['done', 'done'])
      expect((await gate.show(change)).approvals).toHaveLength(3)
      expect(await race('lease', change, 'developer', 'admin')).toEqual(['conflict', 'done'])
    }
    expect(await gate.events('change.approved')).toHaveLength(3 * ROUNDS)
    expect((await gate.events('change.status')).filter(({ data }) => data.to === 'approved')).toHaveLength(
      ROUNDS,
    )
    expect(await gate.events('apply.started')).toHaveLength(ROUNDS)
  })
})
