'use strict'
const recorder = require('../coverage/recorder.cjs')
const report = require('../node/report.cjs')
const { isStream, pathOf } = require('./events.cjs')

/** Unlike the events that reporters use, these two come when a test really starts and ends. */
function follow(stream) {
  const open = []
  const innermost = () => open.filter((test) => !open.some(({ parent }) => parent === test))
  const tell = () => recorder.during(innermost().map(({ ref }) => ref))
  stream.on('test:dequeue', ({ name: title, nesting, file, line, type }) => {
    const parent = open.findLast((test) => test.nesting === nesting - 1)
    const ref = { file: pathOf(file), name: parent ? `${parent.ref.name} > ${title}` : title }
    open.push({ title, nesting, line, type, parent, ref })
    tell()
  })
  stream.on('test:complete', ({ name, nesting, line }) => {
    const index = open.findIndex(
      (test) => test.title === name && test.nesting === nesting && test.line === line,
    )
    const [ended] = index < 0 ? [] : open.splice(index, 1)
    // Only a test goes on with code of its own. Otherwise the next start will do.
    if (ended?.parent && ended.parent.type !== 'suite') tell()
  })
}

/** In a file that `node --test` has started. */
function watch() {
  report.onEvent((emitter, type) => {
    if (!isStream(emitter, type)) return
    report.unpatch()
    follow(emitter)
  })
}

module.exports = { follow, watch }
