'use strict'
const { awaitTape } = require('./tape.cjs')

function watch(entry) {
  if (process.env.TAP === '1' && !/[\\/]node_modules[\\/]/.test(entry))
    require('./node-tap.cjs').follow(entry)
  awaitTape()
}

module.exports = { watch }
