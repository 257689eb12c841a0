import { glob } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { messageOf } from '../../core/refusal.ts'
import { exists, readText } from '../../platform/files.ts'

// What has the wrong shape is passed over, and the rest of the file still counts.
const text = z.string().catch('')
const table = z.record(z.string(), text).catch({})
const patternList = z.array(text).transform((all) => all.filter(Boolean))
const listingPackages = z.object({ packages: patternList }).transform(({ packages }) => packages)

const manifestSchema = z.object({
  name: text,
  scripts: table,
  dependencies: table,
  devDependencies: table,
  workspaces: patternList.or(listingPackages).catch([]),
})

export interface Package {
  /** Absolute. */
  folder: string
  manifest: z.infer<typeof manifestSchema>
}

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'yarn-berry' | 'bun'

const readManifest = async (folder: string): Promise<unknown> =>
  JSON.parse((await readText(join(folder, 'package.json'))) ?? 'null')

async function readPackage(folder: string): Promise<Package | null> {
  const { data: manifest } = manifestSchema.safeParse(await readManifest(folder).catch(() => null))
  return manifest ? { folder, manifest } : null
}

/** Why the project's package.json was passed over, if it was. */
export const manifestProblem = (root: string): Promise<string | null> =>
  readManifest(root).then(
    () => null,
    // The parser's own message may quote the file, and a secret with it.
    (error: unknown) =>
      `package.json is not valid JSON${/ \(line \d+ column \d+\)$/.exec(messageOf(error))?.[0] ?? ''}.`,
  )

async function workspacePatterns({ folder, manifest }: Package): Promise<string[]> {
  const pnpm = await readText(join(folder, 'pnpm-workspace.yaml'))
  if (pnpm === null) return manifest.workspaces
  const { parseDocument } = await import('yaml')
  try {
    return listingPackages.parse(parseDocument(pnpm).toJS())
  } catch {
    return []
  }
}

/** The project's own package, then those of its npm, pnpm or yarn workspaces. Empty without a package.json. */
export async function readPackages(root: string): Promise<Package[]> {
  const top = await readPackage(root)
  if (!top) return []
  const patterns = await workspacePatterns(top)
  const included = patterns.filter((pattern) => !pattern.startsWith('!'))
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1))
  const manifests = glob(
    included.map((pattern) => `${pattern}/package.json`),
    { cwd: root, exclude: ['**/node_modules', ...excluded] },
  )
  const folders = (await Array.fromAsync(manifests)).map((file) => dirname(join(root, file))).sort()
  const members = await Promise.all(folders.filter((folder) => folder !== root).map(readPackage))
  return [top, ...members.filter((member) => member !== null)]
}

export const declaredPackages = ({ manifest }: Package): string[] =>
  Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })

export async function packageManager({ folder }: Package): Promise<PackageManager> {
  const { detect } = await import('package-manager-detector/detect')
  const { name, agent } = (await detect({ cwd: folder, stopDir: folder })) ?? {}
  if (name !== 'yarn') return name === 'pnpm' || name === 'bun' ? name : 'npm'
  return agent === 'yarn@berry' || (await exists(join(folder, '.yarnrc.yml'))) ? 'yarn-berry' : 'yarn'
}

export const programOf = (manager: PackageManager): string => (manager === 'yarn-berry' ? 'yarn' : manager)
