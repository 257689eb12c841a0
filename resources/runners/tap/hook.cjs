'use strict'
const { addFlags, dropFlags } = require('../node/command-line.cjs')
const { awaitTape } = require('./tape.cjs')

function watch(entry) {
  if (/[\\/]tap[\\/](bin|dist[\\/]\w+)[\\/]run\.m?js$/.test(entry)) {
    dropFlags('-b|--bail|--snapshot')
    addFlags('--no-bail')
    delete process.env.TAP_SNAPSHOT
  }
  if (process.env.TAP === '1' && !/[\\/]node_modules[\\/]/.test(entry))
    require('./node-tap.cjs').follow(entry)
  awaitTape()
}

module.exports = { watch }
