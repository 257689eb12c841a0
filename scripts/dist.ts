// `npm run dist [-- OPTION...]`: packages the app for this computer. The options are electron-builder's.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureCheckoutElectron } from './setup/checkout-electron.js'
import { electronFolder } from './setup/electron.js'
import { run } from './setup/run.js'

ensureCheckoutElectron(process.execPath)

// The Electron that the tests ran on is the one that ships.
const options = [
  `--config.electronDist=${electronFolder}`,
  `--config.electronVersion=${readFileSync(join(electronFolder, 'version'), 'utf8').trim().replace(/^v/, '')}`,
]
const builder = ['node_modules/electron-builder/cli.js', ...options, ...process.argv.slice(2)]
if (!run(process.execPath, builder, { stdio: 'inherit' })) process.exitCode = 1
