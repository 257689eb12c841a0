import { expect, test } from 'vitest'
import { useCases } from '../../src-main/host/all-use-cases.ts'
import { openTestService } from '../support/service.ts'

const names = (text: string) => text.trim().split(/\s+/)

// Written apart from each use case's `needs`. A new use case fails here until it is given its row.
const everyone = names(`
  actor.me incident.show change.list change.show change.diff change.evidence change.revision change.skip
  change.events change.wait audit.head gate.findProject plan.show mutants.status mutants.wait job.list`)
const proposers = names(
  'gate.submit gate.attachEvidence gate.attachMutants change.propose change.revise demo.tour patch.submit plan.make work.identify work.submit',
)
const readers = names(`
  gate.preview gate.leases policy.show policy.simulate policy.history actor.list actor.changePassphrase overview.show
  audit.list audit.facets audit.archives change.destination audit.status audit.verify audit.verifyFile audit.record audit.export
  project.open project.recent project.forget project.files project.readFile project.checks project.sandbox
  agent.list run.estimate run.wait job.wait run.show run.activity run.list run.report change.export change.ask
  settings.show runtime.show audit.download range.verify project.find work.status work.latest model.current`)
const developers = names(`
  change.approve change.prove change.apply change.undo gate.markStale gate.checkApply gate.lease gate.settle
  hook.install hook.remove hook.prove change.commit gate.checkSign gate.sign hook.stop
  project.openDemo project.trust project.setChecks project.install finding.dismiss finding.restore
  project.allowUnsandboxed change.reveal
  run.review run.task run.confirmPlan run.answer run.steer run.reply run.writeTest run.cancel mutants.cancel work.prove change.keepTest
  behaviour.compare`)
const leads = names(`
  change.reject change.requestChanges change.sendBack gate.release incident.set
  policy.set policy.rollBack policy.clearOverride policy.setPathRules`)
const admins = names(`
  actor.add actor.edit actor.remove token.create token.list token.revoke store.reset audit.acceptLoss
  settings.set model.list model.test model.findLocal`)

const openTo = {
  agent: [...everyone, ...proposers],
  viewer: [...everyone, ...readers],
  developer: [...everyone, ...readers, ...proposers, ...developers],
  lead: [...everyone, ...readers, ...proposers, ...developers, ...leads],
  admin: [...everyone, ...readers, ...proposers, ...developers, ...leads, ...admins],
}

test('the table names every use case', () => {
  expect(new Set(openTo.admin)).toEqual(new Set(Object.keys(useCases)))
})

test.each(Object.entries(openTo))(
  '%s reaches only its own use cases, and each refusal is logged',
  async (role, open) => {
    const { as, call, events } = await openTestService()
    await call('token.create', { for: 'agent' })
    const all = Object.keys(useCases)
    const answers = {}
    // The role is checked before the input, so input that nothing accepts tells the two apart and runs nothing.
    for (const name of all) answers[name] = await as(role)(name, 'no input').catch((error) => error.code)

    expect(answers).toEqual(
      Object.fromEntries(all.map((name) => [name, open.includes(name) ? 'invalid' : 'forbidden'])),
    )
    const logged = (await events()).filter(({ action }) => action === 'action.refused')
    expect(logged.map(({ actor, data }) => [actor, data.useCase])).toEqual(
      all.filter((name) => !open.includes(name)).map((name) => [role, name]),
    )
  },
)
