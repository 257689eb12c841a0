// `npm start [DIR]`: installs what is missing, and opens the app.
import { join } from 'node:path'
import { ensureBuild, ensureDependencies } from './setup/checkout.js'
import { hasDisplay, root, run, say } from './setup/run.js'
import { ensurePackages, forSandbox } from './setup/system.js'

const node = ensureDependencies()
ensureBuild(node)
ensurePackages(forSandbox())

const given = process.argv.slice(2)
const demoInTerminal = !hasDisplay && given.length === 0
if (demoInTerminal)
  say('There is no display to open a window on, so here is a review of the demo in the terminal.\n')

const args = [join(root, 'out/main/cli.js'), ...(demoInTerminal ? ['demo'] : given)]
process.exitCode = run(node, args, { stdio: 'inherit', cwd: process.env.INIT_CWD ?? process.cwd() }) ? 0 : 1
