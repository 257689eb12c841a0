import { glob } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { canonicalJson } from '../../core/bytes.ts'
import { exists, pathInside, readText } from '../../platform/files.ts'
import type { Dependencies } from '../adapter.ts'
import { captures } from '../text.ts'
import { packageManager, readPackages } from './packages.ts'

const LOCKS = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
]
const INSTALL_FIELD = /^(\w*[dD]ependencies(Meta)?|overrides|resolutions|pnpm|workspaces|catalogs?)$/

async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse((await readText(file)) ?? ''))
  } catch {
    return undefined
  }
}

const anyObject = z.record(z.string(), z.unknown())
const entry = z.object({
  version: z.string().optional(),
  integrity: z.string().optional(),
  optional: z.boolean().optional(),
})
const npmLock = z.object({ packages: z.record(z.string(), entry) })
const yarnIntegrity = z.object({ lockfileEntries: z.record(z.string(), z.string()) })

const installedByNpm = async (file: string) =>
  Object.entries((await readJson(file, npmLock))?.packages ?? {}).filter(([path]) =>
    path.includes('node_modules/'),
  )

async function declared(folder: string): Promise<string> {
  const manifests = (await readPackages(folder)).map(async (one) => {
    const fields = Object.entries((await readJson(join(one.folder, 'package.json'), anyObject)) ?? {})
    return [
      pathInside(folder, one.folder),
      Object.fromEntries(fields.filter(([name]) => INSTALL_FIELD.test(name))),
    ]
  })
  const patches = await Array.fromAsync(glob('{patches,.yarn/patches}/*.patch', { cwd: folder }))
  const others = [...LOCKS, 'pnpm-workspace.yaml', ...patches.sort()].map(async (name) => {
    // npm's lock repeats the project's own version, which a release changes.
    const locked = name === 'package-lock.json' ? await installedByNpm(join(folder, name)) : []
    return locked.length > 0 ? locked : readText(join(folder, name))
  })
  return canonicalJson(await Promise.all([...manifests, ...others]))
}

/** Each package manager leaves a record of the lock file that it installed. Yarn 2+ and Bun leave none to compare. */
async function isInstalled(folder: string, installedIn: string): Promise<boolean> {
  const [top] = await readPackages(folder)
  const record = (name: string) => join(installedIn, 'node_modules', name)
  switch (top && (await packageManager(top))) {
    case 'npm': {
      const wanted = new Map(await installedByNpm(join(folder, 'package-lock.json')))
      const there = new Map(await installedByNpm(record('.package-lock.json')))
      const agrees = (path: string) => {
        const [a, b] = [wanted.get(path), there.get(path)]
        return a && b ? a.version === b.version && a.integrity === b.integrity : a?.optional === true
      }
      return there.size > 0 && [...wanted.keys(), ...there.keys()].every(agrees)
    }
    case 'pnpm': {
      const [wanted, there] = await Promise.all(
        [join(folder, 'pnpm-lock.yaml'), record('.pnpm/lock.yaml')].map(readText),
      )
      // pnpm's own version may be locked in a first document.
      const packagesIn = (lock?: string | null) => lock?.replaceAll('\r', '').split(/^---$/m).at(-1)?.trim()
      return Boolean(wanted) && packagesIn(wanted) === packagesIn(there)
    }
    case 'yarn': {
      const wanted = new Set(
        captures((await readText(join(folder, 'yarn.lock'))) ?? '', /^ {2}resolved "(.+)"/gm),
      )
      const there = new Set(
        Object.values((await readJson(record('.yarn-integrity'), yarnIntegrity))?.lockfileEntries ?? {}),
      )
      return there.size > 0 && wanted.symmetricDifference(there).size === 0
    }
    default:
      return false
  }
}

/** A workspace's member is installed from the top, together with the others. */
async function whyNot(folder: string): Promise<string | null> {
  if ((await Promise.all(LOCKS.map((name) => exists(join(folder, name))))).includes(true)) return null
  for (let inner = folder, above = dirname(folder); above !== inner; inner = above, above = dirname(above)) {
    if ((await readPackages(above)).some((member) => member.folder === folder))
      return `The project is one package of the workspace in ${above}. Prove the change from there.`
  }
  return null
}

export const nodeDependencies: Dependencies = {
  files:
    /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|patches\/[^/]+\.patch)$/,
  registry: {
    variables: /^(NPM|PNPM|YARN|BUN|COREPACK)_|^NODE_AUTH_TOKEN$/i,
    settings: [
      '.npmrc',
      '.yarnrc',
      '.yarnrc.yml',
      '.bunfig.toml',
      '.config/pnpm',
      'Library/Preferences/pnpm',
    ],
    env: (cache) => ({
      npm_config_cache: join(cache, 'npm'),
      npm_config_store_dir: join(cache, 'pnpm'),
      pnpm_config_store_dir: join(cache, 'pnpm'),
      YARN_GLOBAL_FOLDER: join(cache, 'yarn'),
      BUN_INSTALL_CACHE_DIR: join(cache, 'bun'),
      npm_config_audit: 'false',
      npm_config_fund: 'false',
      HUSKY: '0',
    }),
  },
  inProject: {
    declared,
    isInstalled,
    whyNot,
    paths: async (folder) => [
      ...(await readPackages(folder)).map((one) => join(one.folder, 'node_modules')),
      ...['.pnp.cjs', '.pnp.loader.mjs', '.yarn/cache', '.yarn/unplugged', '.yarn/install-state.gz'].map(
        (name) => join(folder, name),
      ),
    ],
  },
}
