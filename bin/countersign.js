#!/usr/bin/env node
import { spawn } from 'node:child_process'
import module from 'node:module'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'
import { ensureNode, nodeIsNewEnough } from '../scripts/setup/node.js'
import { compiledFolder, inCheckout } from '../scripts/setup/run.js'

if (inCheckout) {
  const { ensureBuild, ensureDependencies } = await import('../scripts/setup/checkout.js')
  ensureBuild(ensureDependencies())
}

const cli = new URL('../out/main/cli.js', import.meta.url)
if (nodeIsNewEnough) {
  module.enableCompileCache(compiledFolder)
  await import(cli.href)
} else {
  const child = spawn(ensureNode(), [fileURLToPath(cli), ...process.argv.slice(2)], { stdio: 'inherit' })
  process.on('SIGINT', () => child.kill('SIGINT'))
  process.on('SIGTERM', () => child.kill('SIGTERM'))
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
}
