import { ensureCheckoutElectron } from './setup/checkout-electron.js'
// `npm run bench [ROW]...`: installs what is missing, and measures every row, or the named ones.
import { ensureBuild, ensureDependencies } from './setup/checkout.js'
import { run } from './setup/run.js'
import { ensurePackages, forSandbox, forVirtualDisplay, forWindow, withDisplay } from './setup/system.js'

const node = ensureDependencies()
if (!ensurePackages([...forWindow(ensureCheckoutElectron(node)), ...forVirtualDisplay(), ...forSandbox()]))
  process.exit(1)
ensureBuild(node)

const [program = '', ...args] = [...withDisplay, node, 'scripts/bench/main.ts', ...process.argv.slice(2)]
if (!run(program, args, { stdio: 'inherit' })) process.exitCode = 1
