import { chmodSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import type { Run } from '../../src-main/core/run.ts'
import { setVariable } from '../runners/project.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { breakWhole, fixAdd } from '../support/maths-project.ts'
import { openTestService } from '../support/service.ts'
import { fakeAgent, sums, writing } from './fake.ts'
import type { Play } from './fixtures/fake-agent.ts'

const request = 'Make add add'

/** With no test to run, a task takes a moment. */
const noTests = { 'maths.js': sums['maths.js'] }

async function setUp(files: Record<string, string> = noTests, home = {}) {
  setVariable('HOME', tempFolder(home))
  const opened = await openTestService()
  const path = await opened.project(files)
  const agent = (play: Play) => fakeAgent(tempFolder(), play)
  return {
    ...opened,
    path,
    agent,
    task: (plays: Play[], more = {}) =>
      opened.run('run.task', {
        path,
        request,
        testCommand: 'package.json' in files ? 'node --test' : undefined,
        agents: plays.map(agent),
        ...more,
      }),
    timeline: async ({ id }: Run) =>
      (await opened.call('run.activity', { id })).map(({ text, detail }) => `${text}\n${detail}`).join('\n'),
    /** Starts a task, and gives its run once the agent asks for permission. */
    untilAsked: async (play: Play) => {
      const asked = new Promise<Run>((done) =>
        opened.service.subscribe(
          (event) => event.type === 'run' && event.run.questions?.length && done(event.run),
        ),
      )
      await opened.call('run.task', { path, request, agents: [agent(play)] })
      return asked
    },
  }
}

test('a failing proof goes back to the agent, and a reply continues its session', async () => {
  const { task, run, timeline, events, path } = await setUp(sums)
  const extra = { '.env': 'A=1\n', '.claude/settings.local.json': '{}\n' }
  const turns = [
    { write: { ...writing(fixAdd, breakWhole).write, ...extra } },
    writing(fixAdd),
    writing(fixAdd, ['Of any', 'Of every']),
  ]
  const first = await task([{ turns }])

  const name = 'node fake-agent.ts play.json'
  expect(first).toMatchObject({ end: 'done', attempts: [{ agent: name, rounds: 1 }] })
  expect(first.changes).toMatchObject([
    { title: request, proof: 'proven', author: { engine: 'agent', name }, files: [{ path: 'maths.js' }] },
  ])
  const told = await timeline(first)
  expect(told).toMatch(/^.* talks to its own provider.* no secret masked/)
  expect(told).toContain(`${name}: edit maths.js`)
  expect(told).toMatch(/I was told: Countersign ran[^]*fail now[^]*truncates/)
  expect(readTree(path)).toEqual(sums)
  const logged = (await events({ runId: first.id })).filter(({ data }) => data.agent === name)
  expect(logged.map(({ action, data }) => data.path ?? action).join(' ')).toBe(
    'agent.started maths.js .env .claude/settings.local.json maths.js',
  )

  const second = await run('run.reply', { changeId: first.changes[0].id, text: 'Reword the comment' })
  expect(second.changes).toMatchObject([
    { id: first.changes[0].id, revision: 2, proof: 'proven', files: [{ added: 2 }] },
  ])
  expect(await timeline(second)).toContain('I was told: Reword the comment')
  expect(await timeline(second)).not.toContain('Replayed')
})

test('an agent that has lost its session is told of the task again', async () => {
  const { task, run, timeline } = await setUp()
  const { changes } = await task([{ turns: [writing(fixAdd)], forgets: true }])
  const second = await run('run.reply', { changeId: changes[0].id, text: 'Look again' })
  expect(await timeline(second)).toMatch(
    /I was told: The files hold earlier work on this task: Make add add[^]*Look again/,
  )
})

test('several agents start from the same files, and are ranked by proof', async () => {
  const { task, call } = await setUp(sums)
  const stubborn = [1, 2, 3, 4, 5].map((n) => writing(['Math.trunc(n)', `${n}0`]))
  const { end, attempts, changes, summary } = await task([
    { signedOut: true },
    { turns: stubborn },
    { turns: [{ run: 'sed -i.bak "s/a - b/a + b/" maths.js && rm maths.js.bak' }] },
  ])
  expect(end).toBe('done')
  expect(attempts.map(({ agent, rounds }) => [agent.slice(-3), rounds])).toEqual([
    ['(3)', 0],
    ['(2)', 3],
    ['son', 0],
  ])
  expect(changes.map(({ proof, dependsOn }) => [proof, dependsOn])).toEqual([
    ['proven', []],
    ['failing', []],
  ])
  expect(summary).toMatch(/\(3\) ranks first\. .* is not signed in/)
  expect(JSON.stringify(await call('change.diff', { id: changes[1].id }))).toContain('=> 40')
  await expect(call('change.apply', { changes: changes.map(({ id }) => ({ id })) })).rejects.toThrow(
    'are alternatives',
  )
})

test('a request for permission waits for the requester, and the answer is logged', async () => {
  const { untilAsked, call, as, events } = await setUp()
  for (const optionId of [undefined, 'yes']) {
    const { id, questions } = await untilAsked({ turns: [{ ask: 'Edit maths.js', ...writing(fixAdd) }] })
    const answer = { id, questionId: questions[0].id, optionId }
    await expect(as('lead')('run.answer', answer)).rejects.toThrow('Only admin')
    await expect(call('run.answer', { ...answer, optionId: 'maybe' })).rejects.toThrow('offers only')
    await call('run.answer', answer)
    expect((await call('run.wait', { id })).changes).toHaveLength(optionId ? 1 : 0)
  }
  expect((await events({ action: 'agent.answered' })).map(({ data }) => data.allows)).toEqual([false, true])
})

test('cancel and incident mode stop an agent, and so does its time limit', async () => {
  const { untilAsked, call, task } = await setUp()
  const stops = [
    (id) => call('run.cancel', { id }),
    () => call('incident.set', { enabled: true, reason: 'Drill' }),
  ]
  for (const stop of stops) {
    const { id } = await untilAsked({ turns: [{ ask: 'Go on' }] })
    await stop(id)
    expect(await call('run.wait', { id })).toMatchObject({ end: 'cancelled', changes: [], questions: [] })
  }
  await call('incident.set', { enabled: false, reason: 'Over' })
  const late = await task([{ turns: [{ last: 'hang' }] }], { timeLimitSeconds: 1 })
  expect(late).toMatchObject({
    end: 'over_budget',
    summary: expect.stringContaining('time limit of 1 second'),
  })
})

test('an agent that is missing, signed out or dies gets a plain error', async () => {
  const { task, call, path } = await setUp()
  await expect(call('run.task', { path, request, agents: ['no-such-agent --acp'] })).rejects.toThrow(
    'There is no agent or program "no-such-agent"',
  )
  expect(await task([{ signedOut: true }])).toMatchObject({
    end: 'failed',
    summary: expect.stringContaining('is not signed in'),
  })
  expect(await task([{ turns: [{ ...writing(fixAdd), last: 'die' }] }])).toMatchObject({
    end: 'failed',
    summary: expect.stringContaining(
      'ended with exit code 7 before it was done. Its last output: "Out of memory"',
    ),
    changes: [{ files: [{ path: 'maths.js' }] }],
  })
})

test("an agent has its own login and key, and changes nothing of the user's but a renewed token", async () => {
  const login = { provider: { access: 'old', url: 'http://127.0.0.1/one' } }
  const files = {
    '.helper/auth.json': JSON.stringify(login),
    '.helper/settings.json': '{}',
    '.other/auth.json': 'theirs',
  }
  const { run, path, agent, timeline, home: data } = await setUp(noTests, files)
  const { HOME } = process.env
  const edited = { provider: { access: 'new', url: 'http://127.0.0.1/two' }, added: { access: 'x' } }
  const script = `cat ~/.helper/auth.json ${HOME}/.other/auth.json; echo "[$HELPER_KEY|$DEPLOY_KEY]"
    echo '${JSON.stringify(edited)}' > ~/.helper/auth.json; echo changed > ~/.helper/settings.json
    echo changed > ${path}/maths.js; echo changed > ${HOME}/.other/auth.json; true`
  const bin = tempFolder({ helper: '#!/bin/sh\nexec "$@"\n' })
  chmodSync(join(bin, 'helper'), 0o755)
  setVariable('PATH', bin + delimiter + process.env.PATH)
  setVariable('HELPER_KEY', 'mine')
  setVariable('DEPLOY_KEY', 'not-mine')
  const ended = await run('run.task', {
    path,
    request,
    agents: [`helper ${agent({ turns: [{ run: script }] })}`],
  })

  expect(await timeline(ended)).toContain(`${JSON.stringify(login)}[mine|]`)
  expect(readTree(path)).toEqual(noTests)
  expect(readTree(HOME)).toEqual({ ...files, '.helper/auth.json': expect.any(String) })
  expect(JSON.parse(readFileSync(join(HOME, '.helper/auth.json'), 'utf8'))).toEqual({
    provider: { ...login.provider, access: 'new' },
  })
  expect(Object.keys(readTree(join(data, 'agent-homes'))).filter((file) => file.includes('.helper'))).toEqual(
    [],
  )
})
