// Where no sandbox can show the workspace at the project's path: a dependency that links back into the
// project gets the workspace's copy of the file.
'use strict'
const Module = require('node:module')
const path = require('node:path')
const { fileURLToPath, pathToFileURL } = require('node:url')

const { COUNTERSIGN_PROJECT: project, COUNTERSIGN_WORKSPACE: workspace } = process.env

function redirect(file) {
  if (
    !file.startsWith(project + path.sep) ||
    file.startsWith(workspace + path.sep) ||
    file.startsWith(__dirname)
  )
    return file
  const inside = file.slice(project.length)
  return inside.split(path.sep).includes('node_modules') ? file : path.join(workspace, inside)
}

if (project && workspace) {
  const resolveFilename = Module._resolveFilename
  Module._resolveFilename = function () {
    return redirect(resolveFilename.apply(this, arguments))
  }
  Module.registerHooks?.({
    resolve(specifier, context, next) {
      const found = next(specifier, context)
      if (!found.url.startsWith('file:')) return found
      const file = fileURLToPath(found.url)
      return redirect(file) === file ? found : { ...found, url: pathToFileURL(redirect(file)).href }
    },
  })
}
