// Loads the project's modules afresh, from text held in memory, while its dependencies stay loaded.
import { existsSync, readFileSync } from 'node:fs'
import Module, { createRequire } from 'node:module'
import { dirname, join, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import vm from 'node:vm'

const root = process.cwd() + sep
export const projectRequire = createRequire(join(root, 'package.json'))

const isProjectFile = (file) =>
  file.startsWith(root) && !file.includes(`${sep}node_modules${sep}`, root.length - 1)

function memoised(compute) {
  const known = new Map()
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key))
    return known.get(key)
  }
}

const textOnDisk = memoised((file) => readFileSync(file, 'utf8'))

const packageType = memoised((folder) => {
  const manifest = join(folder, 'package.json')
  if (existsSync(manifest)) return projectRequire(manifest).type
  return dirname(folder) === folder ? undefined : packageType(dirname(folder))
})

const isEsModule = memoised((file) => {
  if (!/\.m?[jt]s$/.test(file)) return false
  const declared = /\.m.s$/.test(file) ? 'module' : packageType(dirname(file))
  return declared ? declared === 'module' : /^(import|export)[\s{*]/m.test(textOnDisk(file))
})

function moduleOf(exported) {
  return new vm.SyntheticModule(Object.keys(exported), function () {
    for (const [name, value] of Object.entries(exported)) this.setExport(name, value)
  })
}

const asImported = (exports) => ({ ...exports, default: exports })

/** `textOf(file)` replaces a file's text; `standIns` maps a package name to what stands in for it. */
export function createLoader(textOf, standIns) {
  const esModules = new Map()
  const commonModules = new Set()
  const dependency = memoised(async (url) => moduleOf({ ...(await import(url)) }))

  const { _compile: compile, load: loadFile } = Module.prototype
  Module.prototype.load = function (file) {
    if (isProjectFile(file) && !file.endsWith('.node')) commonModules.add(this)
    return loadFile.call(this, file)
  }
  Module.prototype._compile = function (text, file, ...rest) {
    return compile.call(this, textOf(file)?.replace(/^\uFEFF/, '') ?? text, file, ...rest)
  }
  const { _load: load } = Module
  Module._load = (request, ...rest) =>
    Object.hasOwn(standIns, request)
      ? standIns[request](() => load(request, ...rest))
      : load(request, ...rest)

  function esModule(file) {
    const url = pathToFileURL(file).href
    const text = (textOf(file) ?? textOnDisk(file)).replace(/^\uFEFF/, '')
    return new vm.SourceTextModule(file.endsWith('ts') ? Module.stripTypeScriptTypes(text) : text, {
      identifier: url,
      initializeImportMeta: (meta) =>
        Object.assign(meta, {
          url,
          filename: file,
          dirname: dirname(file),
          resolve: (to) => import.meta.resolve(to, url),
        }),
      importModuleDynamically: async (specifier, importer) => evaluate(await find(specifier, importer)),
    })
  }

  const resolveFrom = memoised((url) => memoised((specifier) => import.meta.resolve(specifier, url)))

  function find(specifier, { identifier }) {
    if (Object.hasOwn(standIns, specifier)) return moduleOf(asImported(projectRequire(specifier)))
    const url = resolveFrom(identifier)(specifier)
    const file = url.startsWith('file:') ? fileURLToPath(url) : ''
    return isProjectFile(file) ? projectModule(file) : dependency(url)
  }

  function projectModule(file) {
    if (!esModules.has(file)) {
      esModules.set(file, isEsModule(file) ? esModule(file) : moduleOf(asImported(projectRequire(file))))
    }
    return esModules.get(file)
  }

  async function evaluate(module) {
    if (module.status === 'unlinked') await module.link(find)
    await module.evaluate()
    return module
  }

  return {
    async load(file) {
      if (isEsModule(file)) await evaluate(projectModule(file))
      else projectRequire(file)
    },
    forgetProject() {
      esModules.clear()
      for (const module of commonModules) {
        delete projectRequire.cache[module.filename]
        if (module.parent) module.parent.children = []
      }
      commonModules.clear()
    },
  }
}
