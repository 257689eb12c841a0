const { isPromise } = require('node:util').types

const valueKinds = /** @type {const} */ ([
  'undefined',
  'null',
  'false',
  'zero',
  'empty',
  'NaN',
  'true',
  'number',
  'string',
  'function',
  'array',
  'promise',
  'object',
])

/** @param {unknown} value */
function kindOf(value) {
  switch (typeof value) {
    case 'undefined':
      return 'undefined'
    case 'boolean':
      return value ? 'true' : 'false'
    case 'number':
    case 'bigint':
      return value ? 'number' : Number.isNaN(value) ? 'NaN' : 'zero'
    case 'string':
      return value ? 'string' : 'empty'
    case 'function':
      return 'function'
    default:
      if (value === null) return 'null'
      if (Array.isArray(value)) return 'array'
      return isPromise(value) ? 'promise' : 'object'
  }
}

/**
 * "This probe saw this kind of value", as one number.
 * @param {number} probe
 * @param {unknown} value
 */
const sighting = (probe, value) => probe * valueKinds.length + valueKinds.indexOf(kindOf(value))

module.exports = { valueKinds, sighting }
