// How a project calls its tools: in its CI, its hooks and its task files.
import { glob } from 'node:fs/promises'
import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'

const taskFiles = [
  '{Makefile,makefile,justfile,Justfile,Taskfile.yml,tox.ini,noxfile.py,.pre-commit-config.yaml,.gitlab-ci.yml}',
  '.github/workflows/*.{yml,yaml}',
  '.circleci/config.yml',
  'scripts/{lint,check}*',
]

/** The text of those files in these folders, without comments and without the lines that only install a tool. */
export async function readUsage(folders: string[]): Promise<string> {
  const texts = [...new Set(folders)].map(async (cwd) => {
    const files = (await Array.fromAsync(glob(taskFiles, { cwd }))).sort()
    return Promise.all(files.map((file) => readText(join(cwd, file))))
  })
  return (await Promise.all(texts))
    .flat()
    .join('\n')
    .replace(/(^|\s)#.*|^.*\binstall\b(?!.*&&).*/gm, '')
}

/** The words after each call of a tool. `name` is a regular expression. */
export const callsOf = (name: string, usage: string): string[][] =>
  [...usage.matchAll(new RegExp(String.raw`(?<![\w.-])${name}(?=\s|$)([^\n&|;]*)`, 'g'))].map(
    ([, words = '']) => words.split(/\s+/).filter(Boolean),
  )

/** The files and folders that the project has the tool check. Nothing else is taken from its calls. */
export async function targetsOf(name: string, usage: string, folder: string): Promise<string[]> {
  for (const words of callsOf(name, usage)) {
    const paths = words.filter(
      (word, index) =>
        /^(\.$|(\.\/)?\w[\w./-]*$)/.test(word) &&
        !/^(--?(c|p|project)$|--(config|exclude|extend))[^=]*$/.test(words[index - 1] ?? ''),
    )
    const found = await Promise.all(paths.map((path) => exists(join(folder, path))))
    if (found.includes(true)) return paths.filter((_, index) => found[index])
  }
  return []
}

export const anyExists = async (folder: string, names: string[]): Promise<boolean> =>
  (await Promise.all(names.map((name) => exists(join(folder, name))))).includes(true)
