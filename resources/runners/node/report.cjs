// The report that a test runner's process leaves for Countersign: one JSON record a line, written at
// once, so that a crash loses nothing. src-main/runners/node/records.ts reads it.
'use strict'
const { EventEmitter } = require('node:events')
const { existsSync, openSync, readFileSync, writeSync } = require('node:fs')
const path = require('node:path')
const { inspect } = require('node:util')

const { stringify } = JSON
const folder = process.env.COUNTERSIGN_REPORTS
const preload = process.env.COUNTERSIGN_PRELOAD
const cwd = process.cwd()
const LONGEST_MESSAGE = 8000
const undoPatches = []
let descriptor = null

/** JSON leaves these two separators unescaped, and the reader would end a line at them. */
const oneLine = (json) => json.replace(/\u2028/g, '\\u2028').replace(/\u2029/g, '\\u2029')
const write = (record) => writeSync(descriptor, `${oneLine(stringify(record))}\n`)

/** Keeps the preload out of the processes that tests start. */
function leave() {
  const options = (process.env.NODE_OPTIONS ?? '').replaceAll(preload, '').trim()
  if (options) process.env.NODE_OPTIONS = options
  else delete process.env.NODE_OPTIONS
  delete process.env.COUNTERSIGN_REPORTS
  delete process.env.COUNTERSIGN_PRELOAD
}

function describe(error, depth = 0) {
  if (typeof error === 'string') return error
  if (typeof error?.stack !== 'string') return error?.message ?? inspect(error)
  const text = error.stack.includes(error.message) ? error.stack : `${error.message}\n${error.stack}`
  const inner = error.cause ?? error.errors?.[0]
  return inner?.stack && depth < 3 ? `${text}\nCaused by: ${describe(inner, depth + 1)}` : text
}

/** The start says what went wrong and the end says where. */
const shorten = (text) =>
  text?.length > LONGEST_MESSAGE
    ? `${text.slice(0, LONGEST_MESSAGE / 2)}\n…\n${text.slice(-LONGEST_MESSAGE / 2)}`
    : text

/** Tests should see Node as it is, so a patch that only looks for the runner is then taken off. */
function patchUntilBegun(owner, name, patch) {
  const original = owner[name]
  const patched = patch(original)
  owner[name] = patched
  undoPatches.unshift(() => owner[name] === patched && (owner[name] = original))
}

function unpatch() {
  for (const undo of undoPatches) undo()
}

/** Shows `see` every event of the process until a runner has begun. Some show themselves by their first. */
const onEvent = (see) =>
  patchUntilBegun(
    EventEmitter.prototype,
    'emit',
    (emit) =>
      function (type) {
        if (descriptor === null) see(this, type)
        return emit.apply(this, arguments)
      },
  )

/**
 * Once a runner has begun, its exit code goes into the report and it exits with 0. Whatever started it, a shell,
 * make or a monorepo's task runner, then goes on to the remaining tests.
 */
function exitWithZero() {
  const [emit, reallyExit] = ['emit', 'reallyExit'].map((name) => process[name])
  function note(code) {
    if (descriptor === null) return code
    write({ type: 'exit', code: Number(code ?? 0) })
    return 0
  }
  process.reallyExit = (code) => reallyExit.call(process, note(code))
  process.emit = function (type, code) {
    const handled = emit.apply(this, arguments)
    if (type === 'exit' && process._exiting) process.exitCode = note(process.exitCode ?? code)
    return handled
  }
}

const selectionFile = folder && path.join(folder, 'selection.json')
const selection = folder && existsSync(selectionFile) ? JSON.parse(readFileSync(selectionFile, 'utf8')) : null

module.exports = {
  active: Boolean(folder),
  /** Absolute paths of the test files to run, or null for all. */
  wanted: selection?.wanted ?? null,
  skipped: new Set(selection?.skipped),
  /** The names of the only tests that need to run, or null. */
  cases: selection?.cases ?? null,
  /** The run may stop at the first failure. */
  bail: selection?.bail ?? false,
  neverEnded: 'The test started and never ended.',
  leave,
  describe,
  begun: () => descriptor !== null,
  patchUntilBegun,
  unpatch,
  onEvent,
  exitWithZero,
  begin(framework) {
    unpatch()
    descriptor = openSync(path.join(folder, `${process.hrtime.bigint()}-${process.pid}.jsonl`), 'a')
    write({ type: 'begin', framework, cwd })
  },
  /** A later record with the same key replaces the earlier one. */
  test: ({ key, titles, file, status, message }) =>
    write({ type: 'test', key, name: titles.join(' > '), file, status, message: shorten(message) }),
  error: (file, message) => write({ type: 'error', file, message: shorten(message) }),
  tap: (file, text) => write({ type: 'tap', file, text }),
  neverStarted: () => write({ type: 'never-started' }),
  end: () => write({ type: 'end' }),
}
