// ESLint and tsc, for a project that has set them up and has no script that is fit to be the check.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { Linter, LinterSearch } from '../adapter.ts'
import { anyExists } from '../linters/usage.ts'
import { stepsOf } from '../shell.ts'
import { declaredPackages, readPackages } from './packages.ts'
import { expand } from './scripts.ts'

/** These run no ESLint, whereas any other lint script may. */
const otherTool = /^(prettier|oxfmt|dprint|stylelint|markdownlint\S*|knip|tsc|vue-tsc)\b/

export async function nodeLinters({ folder, root, commands, called }: LinterSearch): Promise<Linter[]> {
  const [top, ...members] = await readPackages(folder)
  if (!top) return []
  const { scripts } = top.manifest
  const names = await readdir(folder)
  /** Only the programs at the project's top are on PATH. */
  async function installed(name: string): Promise<string | null> {
    const isIn = (place: string) => anyExists(join(place, 'node_modules/.bin'), [name, `${name}.cmd`])
    if (folder !== root && (await isIn(folder))) return join('node_modules/.bin', name)
    return (await isIn(root)) ? name : null
  }

  async function eslint(): Promise<string | null> {
    const isSetUp =
      names.some((name) => /^(eslint\.config\.|\.eslintrc)/.test(name)) ||
      /"eslintConfig"\s*:/.test((await readText(join(folder, 'package.json'))) ?? '')
    const mayRunIt =
      commands.lint && !stepsOf(expand(commands.lint, scripts)).every((step) => otherTool.test(step))
    const program = isSetUp && !mayRunIt && !/\beslint\b/.test(called) && (await installed('eslint'))
    if (!program) return null
    // A script that fixes still tells which files the project lints.
    const own = Object.values(scripts)
      .flatMap(stepsOf)
      .find(
        (step) => /^eslint [^|;&<>$`]+$/.test(step) && !/ (--init|-o|--output-file|-f|--format)\b/.test(step),
      )
    const words = own?.slice('eslint'.length).replace(/ --fix(-type[ =]\S+|-dry-run)?(?= |$)/g, '')
    return program + (words || ' .')
  }

  async function tsc(): Promise<string | null> {
    const settings = await readText(join(folder, 'tsconfig.json'))
    // References need a build, and tsc alone can't read the components of Svelte or Astro.
    const needsMore =
      /"references"\s*:\s*\[\s*\{/.test(settings ?? '') ||
      declaredPackages(top!).some((name) => /^(svelte|astro|nuxt)$/.test(name))
    // At the top of a monorepo, one that names no files is only there to be extended.
    const isBase = members.length > 0 && !/"(include|files)"/.test(settings ?? '')
    if (settings === null || needsMore || isBase || commands.typecheck || /\b(tsc|tsgo)\b/.test(called))
      return null
    const program = await installed(declaredPackages(top!).includes('vue') ? 'vue-tsc' : 'tsc')
    return program && `${program} --noEmit --pretty false`
  }

  const [lint, types] = await Promise.all([eslint(), tsc()])
  return [
    ...(lint ? [{ kind: 'lint' as const, command: lint }] : []),
    ...(types ? [{ kind: 'typecheck' as const, command: types }] : []),
  ]
}
