// `node scripts/with-setup.js [SCRIPT ARG...]`: installs and builds what is missing, then runs a script.
import { ensureBuild, ensureDependencies } from './setup/checkout.js'
import { run } from './setup/run.js'

const node = ensureDependencies()
ensureBuild(node)
const script = process.argv.slice(2)
if (script.length > 0 && !run(node, script, { stdio: 'inherit' })) process.exitCode = 1
