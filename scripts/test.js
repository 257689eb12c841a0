import { ensureCheckoutElectron } from './setup/checkout-electron.js'
// `npm test [STEP]...`: installs what is missing, and runs every step, or the named ones.
import { ensureBuild, ensureDependencies } from './setup/checkout.js'
import { run, say, stop } from './setup/run.js'
import {
  ensurePackages,
  forSandbox,
  forOptionalTests,
  forVirtualDisplay,
  forWindow,
  withDisplay,
} from './setup/system.js'
import { ensureToolchains } from './setup/toolchains.js'

const node = ensureDependencies()
if (!ensurePackages([...forWindow(ensureCheckoutElectron(node)), ...forVirtualDisplay(), ...forSandbox()]))
  process.exit(1)
// Without these, the tests that need them say that they were skipped; in CI they may not be.
if (!ensurePackages(forOptionalTests()) && process.env.CI) process.exit(1)
if (process.env.CI) ensureToolchains()
ensureBuild(node)

const playwright = [...withDisplay, node, 'node_modules/@playwright/test/cli.js', 'test']
const tsc = [node, 'node_modules/typescript/bin/tsc', '-p']

/** @type {Record<string, string[][]>} */
const steps = {
  format: [[node, 'node_modules/oxfmt/bin/oxfmt', '--check']],
  lint: [[node, 'node_modules/oxlint/bin/oxlint', '--type-aware', '--deny-warnings']],
  types: [
    [...tsc, '.'],
    [...tsc, 'src-renderer'],
    [...tsc, 'src-vscode'],
  ],
  unused: [[node, 'node_modules/knip/bin/knip.js', '--no-progress']],
  unit: [[node, 'node_modules/vitest/vitest.mjs', 'run']],
  window: [[...playwright, 'test/e2e/']],
  install: [[...playwright, 'test/install/']],
}

// Installing takes minutes and the network, so it runs only when named.
const usual = Object.keys(steps).filter((name) => name !== 'install')

const asked = process.argv.slice(2)
if (!asked.every((name) => Object.hasOwn(steps, name)))
  stop(`The steps are: ${Object.keys(steps).join(', ')}.`)

for (const name of asked.length > 0 ? asked : usual) {
  say(`\n== ${name}`)
  for (const [program = '', ...args] of steps[name]) {
    if (!run(program, args, { stdio: 'inherit' })) stop(`\nThe ${name} step failed.`)
  }
}
