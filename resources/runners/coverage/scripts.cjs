// Picks the scripts that may hold a changed file's code, and keeps what is needed to map them back to it.
'use strict'
const { readFileSync, writeFileSync } = require('node:fs')
const path = require('node:path')
const { fileURLToPath } = require('node:url')

function read(file) {
  try {
    return readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  } catch {
    return null
  }
}

function pathOf(url) {
  try {
    return path.normalize(url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, ''))
  } catch {
    return ''
  }
}

function mapOf(file, source) {
  const at = source.lastIndexOf('# sourceMappingURL=')
  const url = at < 0 ? null : /=(\S*)/.exec(source.slice(at))[1]
  if (url?.startsWith('data:'))
    return { base: file, text: Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString() }
  const base = url ? path.resolve(path.dirname(file), url) : `${file}.map`
  const text = read(base)
  return text && { base, text }
}

/** Gives null for a script of no interest. `sourceOf` is dear, so it is asked only when the file does not tell. */
module.exports = (folder, job, hint) => {
  const targets = new Set(job.roots.flatMap((root) => job.paths.map((file) => path.join(root, file))))
  const names = job.paths.map((file) => `${path.basename(file)}"`)
  const own = path.dirname(__dirname)

  function keep(content) {
    const text = JSON.stringify(content)
    const name = `${require('node:crypto').createHash('sha1').update(text).digest('hex')}.script`
    writeFileSync(path.join(folder, name), text)
    return name
  }

  return ({ url, functions }, sourceOf) => {
    if (url.startsWith('node:') || /[\\/]node_modules[\\/]/.test(url)) return null
    const file = pathOf(url)
    const isTarget = targets.has(file)
    if (!isTarget && (!path.isAbsolute(file) || file.startsWith(own) || !/\.[cm]?js$/.test(file))) return null
    const onDisk = read(file)
    if (!isTarget) {
      const map = mapOf(file, onDisk ?? '')
      if (!map) return { file, unmapped: true }
      if (!names.some((name) => map.text.includes(name))) return null
    }
    const isIt = (text) => text?.length === functions[0].ranges[0].endOffset
    if (isIt(onDisk))
      return { file, kept: keep({ source: onDisk, map: isTarget ? null : mapOf(file, onDisk) }) }
    const known = hint(url.startsWith('file:') ? fileURLToPath(url) : url)
    const source = isIt(known.source) ? known.source : sourceOf()
    return {
      file,
      kept: keep({ source, map: known.map ? { base: file, text: known.map } : mapOf(file, source) }),
    }
  }
}
