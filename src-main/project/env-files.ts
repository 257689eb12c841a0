import { ripgrepFiles } from './ripgrep.ts'

/** The project's env files, which its ignore files usually hide. */
export const envFilesOf = (root: string): Promise<string[]> =>
  ripgrepFiles(root, ['--no-ignore', '--max-depth=4', '--glob=.env*', '--glob=*.env', '--glob=.npmrc'])
