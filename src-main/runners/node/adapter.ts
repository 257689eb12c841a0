// What the runners on Node share. Each has a hook in resources/runners, which a preload finds from inside
// the runner's own process, and they all write the same report.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathInside } from '../../platform/files.ts'
import { requireOption } from '../../sandbox/environment.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { runnerFile } from '../files.ts'
import { nodeCoverage } from './coverage/measure.ts'
import { missingPackages, outsidePackages } from './dependencies.ts'
import { nodeDependencies } from './installs.ts'
import { nodeLinters } from './linters.ts'
import { declaredPackages, packageManager, programOf, readPackages } from './packages.ts'
import { countReported, readReports } from './records.ts'
import { canBeScriptShell, writeScriptShell } from './script-shell.ts'
import { checkScripts, manifestPart, packageCommands } from './scripts.ts'

export const javascript = /\.([cm]?[jt]sx?|vue|svelte)$/

/** A task replayed from a cache runs no test, and Turborepo would drop the variables that the preload needs. */
const taskRunners = {
  TURBO_ENV_MODE: 'loose',
  TURBO_CACHE: 'local:,remote:',
  TURBO_DAEMON: 'false',
  TURBO_UI: 'false',
  TURBO_TELEMETRY_DISABLED: '1',
  NX_SKIP_NX_CACHE: 'true',
  NX_DAEMON: 'false',
  NX_TUI: 'false',
  NX_NO_CLOUD: 'true',
}

export const node: RunnerAdapter = {
  id: 'node',
  sources: javascript,
  manifests: ['package.json'],
  selects: 'cases',
  alwaysListens: true,
  detect: packageCommands,
  linters: nodeLinters,

  async install(folder) {
    const packages = await readPackages(folder)
    const [top] = packages
    if (!top || packages.flatMap(declaredPackages).length === 0) return null
    return `${programOf(await packageManager(top))} install`
  },

  dependencies: nodeDependencies,

  configFiles: [
    '**/{playwright,cypress,ava}.{config,workspace,setup}.*',
    '**/babel.config.*',
    '**/{.nycrc,.c8rc,.babelrc}{,.*}',
    '**/{karma.conf.*,setupTests.*,.npmrc,.yarnrc,.yarnrc.yml}',
  ],
  testParts: {
    '**/package.json': manifestPart((manifest) => [
      checkScripts(manifest),
      ...['ava', 'c8', 'nyc'].map((key) => manifest[key] ?? null),
    ]),
  },

  // Vitest can run tests that stand in a source file.
  isInSource: ({ file }) => /(^|\/)(src|lib)\//.test(file ?? ''),
  // Of the runners and libraries that have no adapter.
  traces: {
    names: 'ava|jasmine',
    modules: 'chai|ava|uvu[^>]*|should|jasmine[^>]*',
    globals: 'jasmine|chai|__coverage\\w*',
    variables: 'AVA_\\w+|NODE_V8_COVERAGE',
  },

  async linker({ root }) {
    const packages = (await readPackages(root))
      .map(({ folder, manifest }) => ({ folder: pathInside(root, folder) ?? '', name: manifest.name }))
      .reverse()
    return (file) => {
      const owner = packages.find(({ folder }) => folder === '' || file.startsWith(`${folder}/`))
      return { names: owner ? [`package:${owner.name}`, owner.folder || '.'] : [] }
    }
  },

  toolchain: {
    folderVariables: [
      'NODE_EXTRA_CA_CERTS',
      'NVM_DIR',
      'VOLTA_HOME',
      'FNM_DIR',
      'PNPM_HOME',
      'COREPACK_HOME',
    ],
    home: `.nvm .fnm .volta .nodenv .n .deno .node-version .nvmrc .yarn/berry .local/share/yarn/berry .local/share/pnpm .local/share/fnm
      .cache/node/corepack .cache/ms-playwright .cache/puppeteer .cache/Cypress Library/pnpm Library/Caches/ms-playwright`.split(
      /\s+/,
    ),
  },

  prepare: async ({ root, sandbox, offline }) => ({
    shown: sandbox === 'none' ? [] : await outsidePackages(root),
    tempCaches: ['node-compile-cache'],
    path: (cwd) => [join(cwd, 'node_modules', '.bin')],
    env: (cwd) => ({
      COREPACK_ENABLE_AUTO_PIN: '0',
      COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
      // pnpm would take the workspace's linked packages for a broken install, and replace them.
      pnpm_config_verify_deps_before_run: 'false',
      ...taskRunners,
      ...(offline && { COREPACK_ENABLE_NETWORK: '0' }),
      ...(sandbox !== 'bubblewrap' && {
        COUNTERSIGN_PROJECT: root,
        COUNTERSIGN_WORKSPACE: cwd,
        NODE_OPTIONS: requireOption(runnerFile('node/redirect.cjs')),
      }),
    }),
  }),

  async instrument({ launch: { cwd }, reports, selection, folders }) {
    if (selection) {
      const [wanted, skipped] = [selection.wanted, selection.skipped].map((files) =>
        files.filter((file) => javascript.test(file)).map((file) => join(cwd, file)),
      )
      const cases = selection.cases?.filter(({ file }) => javascript.test(file ?? '')).map(({ name }) => name)
      await writeFile(
        join(reports, 'selection.json'),
        JSON.stringify({ wanted, skipped, cases, bail: selection.bail }),
      )
    }
    const preload = requireOption(runnerFile('node/preload.cjs'))
    const shell = (await canBeScriptShell(cwd)) && join(reports, 'sh')
    return {
      env: {
        NODE_OPTIONS: preload,
        COUNTERSIGN_PRELOAD: preload,
        COUNTERSIGN_REPORTS: reports,
        ...(shell && { npm_config_script_shell: shell, pnpm_config_script_shell: shell }),
      },
      scripts: async (command, rewrite) =>
        shell ? writeScriptShell({ shell, cwd, folders }, command, rewrite) : command,
      path: [runnerFile('node/bin')],
      finished: () => countReported(reports),
      read: () => readReports(reports),
    }
  },

  coverage: nodeCoverage,
  missing: missingPackages,
}
