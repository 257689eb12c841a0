import { expect, onTestFinished, test } from 'vitest'
import { defaultPolicy } from '../../src-main/core/decisions/default-policy.ts'
import { openStore } from '../../src-main/store/store.ts'
import { agentAt, modelServer } from '../fixers/agent/harness.ts'
import { tempFolder } from '../support/folders.ts'
import { denied, gateOver } from '../support/gate.ts'
import { promptOf } from '../support/model-server.ts'
import { labelledChanges } from './labelled-changes.ts'

async function newGate() {
  const home = tempFolder()
  const store = await openStore({ home })
  onTestFinished(() => store.close())
  return gateOver(store, home)
}

test('the gate decides every labelled change as its label says', async () => {
  const gate = await newGate()
  for (const [label, changes] of Object.entries(labelledChanges)) {
    for (const [name, change] of Object.entries(changes)) {
      expect.soft((await gate.propose(change)).decision.mode, name).toBe(label)
    }
  }
})

test('a question on a change is answered from its decision, with no tool to act with', async () => {
  const change = await (await newGate()).propose(denied)
  const { baseUrl, requests } = await modelServer(['A deny rule matches.'])
  const history = [
    { role: 'user', text: 'Who wrote it?' },
    { role: 'assistant', text: 'A model.' },
  ] as const
  const question = {
    question: 'Why is this blocked?',
    history: [...history],
    change,
    policy: defaultPolicy(false),
    diff: '+two',
  }
  expect(await agentAt(baseUrl).agent.answer(question)).toBe('A deny rule matches.')
  expect(promptOf(requests[0]!)).toMatch(
    /infrastructure is changed by hand[^]*"approvalFrom":70[^]*Who wrote it[^]*\+two[^]*Why is this blocked/,
  )
  expect(requests[0]).not.toHaveProperty('tools')
})
