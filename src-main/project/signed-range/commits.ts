import { runGit } from '../run-git.ts'

export interface Commit {
  id: string
  parents: string[]
  subject: string
  message: string
}

/** The commits of `base..head`, each after its parents. */
export async function readCommits(top: string, base: string, head: string): Promise<Commit[]> {
  const flags = ['--topo-order', '--reverse', '--encoding=UTF-8', '--format=%x00%H%x00%P%x00%s%x00%B%x00']
  const log = (await runGit(top, ['rev-list', ...flags, `${base}..${head}`, '--'])).toString()
  return [...log.matchAll(/\0(\w+)\0([\w ]*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, id = '', parents = '', subject = '', message = '']) => ({
      id,
      parents: parents.match(/\w+/g) ?? [],
      subject,
      message,
    }),
  )
}
