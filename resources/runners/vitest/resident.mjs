import report from '../node/report.cjs'

const messageOf = (errors = []) => errors.map((error) => report.describe(error)).join('\n\n')

export async function open(args, load) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' })
  const { createVitest, parseCLI } = await load('vitest/node')
  const { options } = parseCLI(['vitest', ...args])
  const own = { watch: false, run: true, update: false, reporters: [{}], coverage: { enabled: false } }
  const vitest = await createVitest('test', { ...options, ...own })
  await (vitest.standalone ?? vitest.init).call(vitest)

  return async ({ changed, files, pattern, bail }) => {
    for (const file of changed) vitest.invalidateFile(file)
    for (const { config } of [vitest, ...vitest.projects]) config.bail = Number(bail)
    if (pattern) vitest.setGlobalTestNamePattern(new RegExp(pattern))
    else vitest.resetGlobalTestNamePattern()
    const { unhandledErrors } = await vitest.runTestSpecifications(
      files.flatMap((file) => vitest.getModuleSpecifications(file)),
    )
    const modules = vitest.state.getTestModules(files)
    const tests = modules.flatMap((module) =>
      [...module.children.allTests()].map((test) => {
        const { state, errors } = test.result()
        return {
          name: [module.project.name, test.fullName].filter(Boolean).join(' > '),
          file: module.moduleId,
          status: state === 'pending' ? 'skipped' : state,
          message: messageOf(errors),
        }
      }),
    )
    const loadErrors = modules.flatMap((module) =>
      [module, ...module.children.allSuites()].map((suite) => ({
        file: module.moduleId,
        message: messageOf(suite.errors()),
      })),
    )
    const stray = { file: null, message: messageOf(unhandledErrors) }
    return { tests, loadErrors: [...loadErrors, stray].filter(({ message }) => message !== '') }
  }
}
