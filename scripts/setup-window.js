// Gets a checkout what its window lacks. `countersign` runs this before it opens the window from a checkout.
import { ensureCheckoutElectron } from './setup/checkout-electron.js'
import { ensurePackages, forWindow } from './setup/system.js'

if (!ensurePackages(forWindow(ensureCheckoutElectron(process.execPath)))) process.exitCode = 1
