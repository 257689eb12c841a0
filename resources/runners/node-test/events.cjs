'use strict'
const path = require('node:path')
const { fileURLToPath } = require('node:url')

const pathOf = (file) => (file?.startsWith('file:') ? fileURLToPath(file) : file && path.resolve(file))

const isStream = (emitter, type) =>
  typeof type === 'string' && type.startsWith('test:') && emitter.constructor.name === 'TestsStream'

module.exports = { isStream, pathOf }
