import { OWN_FILES, ripgrep } from './ripgrep.ts'

/** The project's env files, which its ignore files usually hide. */
export async function envFilesOf(root: string): Promise<string[]> {
  const paths: string[] = []
  const named = ['--glob=.env*', '--glob=*.env', '--glob=.npmrc']
  const args = [
    '--files',
    '--null',
    '--path-separator=/',
    '--no-ignore',
    '--max-depth=4',
    ...named,
    ...OWN_FILES,
  ]
  await ripgrep(args, { cwd: root, separator: '\0', onRecords: (found) => paths.push(...found) >= 0 })
  return paths
}
