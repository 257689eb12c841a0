// `npm run package:vscode [-- --out FILE]`: installs what is missing, and packs the VS Code extension.
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { ensureDependencies } from './setup/checkout.js'
import { root, run, stop } from './setup/run.js'

function outFile() {
  try {
    const { out } = parseArgs({ options: { out: { type: 'string' } } }).values
    // npm runs a script in the package's folder, and says where it was called.
    return out ? resolve(process.env.INIT_CWD ?? '', out) : resolve(root, 'dist/countersign.vsix')
  } catch (error) {
    return stop(`${/** @type {Error} */ (error).message}\nUsage: npm run package:vscode -- --out FILE`)
  }
}

const out = outFile()
if (!run(ensureDependencies(), ['scripts/vsix.ts', out], { stdio: 'inherit' })) process.exitCode = 1
