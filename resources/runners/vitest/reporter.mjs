import { normalize } from 'node:path'

// Vitest loads reporters through its own module system, so the preload hands the report over.
const report = globalThis[Symbol.for('countersign.report')]

const statuses = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' }
const messageOf = (task) =>
  task.result?.errors?.map((error) => report.describe(error)).join('\n\n') || undefined

function recordSuite(suite, titles, file) {
  if (messageOf(suite)) report.error(file, messageOf(suite))
  for (const task of suite.tasks) {
    const path = [...titles, task.name]
    const status = statuses[task.result?.state ?? task.mode]
    if (task.type === 'suite') recordSuite(task, path, file)
    else if (status) {
      report.test({ titles: path, file, status, message: status === 'failed' ? messageOf(task) : undefined })
    }
  }
}

export default class VitestReporter {
  reported = false

  // `--exclude` is read from each project's own folder, if at all, so files are left out where Vitest filters them.
  onInit(vitest) {
    const owner = vitest.specifications ?? vitest
    const filter = owner.filterTestsBySource?.bind(owner)
    if (!report.wanted || !filter) return
    const fileOf = (spec) => (typeof spec === 'string' ? spec : (spec.moduleId ?? spec[1]))
    owner.filterTestsBySource = (specs) =>
      filter(specs.filter((spec) => !report.skipped.has(normalize(fileOf(spec)))))
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    )
  }

  // The name before Vitest 3, which calls both.
  onFinished(files = [], errors = []) {
    if (this.reported) return
    this.reported = true
    for (const file of files) recordSuite(file, file.projectName ? [file.projectName] : [], file.filepath)
    for (const error of errors) report.error(error.VITEST_TEST_PATH, report.describe(error))
    report.end()
  }
}
