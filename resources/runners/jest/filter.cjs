'use strict'
const report = require('../node/report.cjs')

// Jest 30 wants paths and earlier ones want `{ test }`; each ignores the other.
module.exports = async (files) => ({
  filtered: files.filter((file) => !report.skipped.has(file)).flatMap((test) => [test, { test }]),
})
