import { resetStore } from '../audit/reset.ts'
import { listAgents } from './agents/list.ts'
import { proveOnStop } from './agents/stop-hook.ts'
import { download } from './audit-files/download.ts'
import { exportToFile } from './audit-files/export-file.ts'
import { verifyFile } from './audit-files/verify-file.ts'
import { apply } from './changes/apply.ts'
import { ask } from './changes/ask.ts'
import { destination } from './changes/destination.ts'
import { exportChange } from './changes/export.ts'
import { keepTest } from './changes/keep-test.ts'
import { latestWork } from './changes/latest-work.ts'
import { propose } from './changes/propose.ts'
import { prove } from './changes/prove.ts'
import { revise } from './changes/revise.ts'
import { submitPatch } from './changes/submit-patch.ts'
import { identifyWork, submitWork } from './changes/submit-work.ts'
import { undo } from './changes/undo.ts'
import { verifyRange } from './changes/verify-range.ts'
import { proveWork, workStatus } from './changes/work.ts'
import { commitChange } from './commits/commit.ts'
import * as mutants from './follow-ups/use-cases.ts'
import { installHook, removeHook } from './hooks/install.ts'
import { proveForHook } from './hooks/prove.ts'
import * as jobs from './jobs/use-cases.ts'
import { requestPlan, showPlan } from './plans/use-cases.ts'
import { checks, setChecks } from './projects/check-settings.ts'
import { openDemo, tour } from './projects/demo.ts'
import { files, readFile } from './projects/files.ts'
import { find } from './projects/find.ts'
import { forget, open, recent } from './projects/open.ts'
import { install } from './projects/terminal.ts'
import { trust } from './projects/trust.ts'
import { allowUnsandboxed, showSandbox } from './projects/unsandboxed.ts'
import { answer, confirmPlan, steer } from './runs/control.ts'
import { estimate } from './runs/estimate.ts'
import { dismiss, restore } from './runs/findings.ts'
import * as runs from './runs/read.ts'
import { reply, sendBack } from './runs/reply.ts'
import { review } from './runs/review.ts'
import { task } from './runs/task.ts'
import { writeTest } from './runs/write-test.ts'
import * as settings from './settings/edit.ts'
import * as models from './settings/models.ts'
import * as runtime from './settings/runtime.ts'
import { auditHead, awaitVerdict, changeEvents } from './watch.ts'

/** What needs this computer's folders, runs or settings. */
export const workstationUseCases = {
  'project.open': open,
  'project.find': find,
  'project.openDemo': openDemo,
  'project.recent': recent,
  'project.forget': forget,
  'project.trust': trust,
  'project.sandbox': showSandbox,
  'project.allowUnsandboxed': allowUnsandboxed,
  'project.files': files,
  'project.readFile': readFile,
  'project.checks': checks,
  'project.setChecks': setChecks,
  'project.install': install,
  'run.estimate': estimate,
  'run.review': review,
  'run.task': task,
  'run.confirmPlan': confirmPlan,
  'run.answer': answer,
  'run.steer': steer,
  'run.reply': reply,
  'run.writeTest': writeTest,
  'run.cancel': jobs.cancel,
  'run.wait': runs.wait,
  'run.show': runs.show,
  'run.activity': runs.activity,
  'run.list': runs.list,
  'run.report': runs.report,
  'job.list': jobs.list,
  'job.wait': jobs.wait,
  'agent.list': listAgents,
  'finding.dismiss': dismiss,
  'finding.restore': restore,
  'work.status': workStatus,
  'work.latest': latestWork,
  'work.prove': proveWork,
  'work.identify': identifyWork,
  'work.submit': submitWork,
  'change.propose': propose,
  'change.revise': revise,
  'change.keepTest': keepTest,
  'change.prove': prove,
  'change.sendBack': sendBack,
  'change.destination': destination,
  'change.apply': apply,
  'change.undo': undo,
  'change.commit': commitChange,
  'change.export': exportChange,
  'change.ask': ask,
  'mutants.status': mutants.status,
  'mutants.wait': mutants.wait,
  'mutants.cancel': mutants.cancel,
  'behaviour.compare': mutants.compare,
  'patch.submit': submitPatch,
  'range.verify': verifyRange,
  'hook.install': installHook,
  'hook.remove': removeHook,
  'hook.prove': proveForHook,
  'hook.stop': proveOnStop,
  'demo.tour': tour,
  'settings.show': settings.show,
  'settings.set': settings.set,
  'model.current': runtime.model,
  'model.list': models.list,
  'model.test': models.test,
  'model.findLocal': models.findLocal,
  'runtime.show': runtime.show,
  'audit.download': download,
  'audit.export': exportToFile,
  'audit.verifyFile': verifyFile,
  'store.reset': resetStore,
}

/** Shared like the gate's, and able to wait for the log to grow or for a worker. */
export const waitingUseCases = {
  'audit.head': auditHead,
  'change.events': changeEvents,
  'change.wait': awaitVerdict,
  'plan.make': requestPlan,
  'plan.show': showPlan,
}
