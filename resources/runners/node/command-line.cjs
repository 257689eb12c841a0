// Changes a runner's command line before the runner reads it.
'use strict'

/** Takes out the flags whose whole name matches. `value` matches a next word that belongs to the flag. */
function dropFlags(names, value = /^(true|false)$/) {
  const flag = new RegExp(`^(${names})(=.*)?$`)
  const isValue = (arg, before = '') => flag.test(before) && !before.includes('=') && value.test(arg)
  const given = process.argv.splice(2)
  process.argv.push(...given.filter((arg, index) => !flag.test(arg) && !isValue(arg, given[index - 1])))
}

function addFlags(...flags) {
  const end = process.argv.indexOf('--', 2)
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags)
}

const hasFlag = (names) => process.argv.some((arg) => new RegExp(`^(${names})(=|$)`).test(arg))

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')

/** Selects cases by their own titles, since runners differ in how they join a suite's title to them. */
function selectByTitle(cases) {
  if (!cases || hasFlag('-t|--testNamePattern|--test-name-pattern')) return
  addFlags(`--testNamePattern=(${cases.map((name) => literal(name.split(' > ').at(-1))).join('|')})$`)
}

module.exports = { dropFlags, addFlags, hasFlag, literal, selectByTitle }
