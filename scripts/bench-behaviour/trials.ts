// The changes that are compared: faults that the tests miss, real commits, and rewrites that keep behaviour.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { minify } from 'vite'
import { sha256 } from '../../src-main/core/bytes.ts'
import type { FileEdit } from '../../src-main/core/revision.ts'
import { withFault } from '../../src-main/languages/mutants/mutant.ts'
import { mutantsOf } from '../../src-main/languages/mutants/mutants.worker.ts'
import { isSource } from '../../src-main/proof/behaviour/changed-declarations.ts'
import { editOf } from '../../src-main/proof/mutants/plan.ts'
import { type Commit, git } from '../bench-replay/copy.ts'
import type { Trial } from './bench.ts'

const FILE_MODE = 0o644

function sourcesIn(root: string) {
  const paths = git(root, ['ls-files']).split('\n')
  const isShipped = (path: string) =>
    !/(^|\/)\.|^(examples?|bench\w*|docs|scripts|fuzzer|profiler)\b|^setup|config/.test(path)
  return paths
    .filter((path) => isSource(path) && isShipped(path))
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8'), mode: FILE_MODE }))
}

/** Every mutant of every line, in an order that is fixed and says nothing about it. */
export function faultsIn(root: string): Trial[] {
  const trials = sourcesIn(root).flatMap((source) => {
    const { path, text } = source
    return mutantsOf(path, text, new Set(text.split('\n').map((_, at) => at + 1))).map((mutant) => ({
      name: `${path}:${mutant.line}@${mutant.start} ${JSON.stringify(text.slice(mutant.start, mutant.end).slice(0, 70))} → ${JSON.stringify(mutant.replacement.slice(0, 70))}`,
      under: [],
      top: [editOf(source, withFault(text, mutant))],
    }))
  })
  const ranks = new Map(trials.map((trial) => [trial, sha256(trial.name)]))
  return trials.sort((a, b) => ranks.get(a)!.localeCompare(ranks.get(b)!))
}

/** The edits that turn the clone's files into those of a commit. */
export function editsTo(root: string, commit: string): FileEdit[] {
  const bytes = (blob: string) =>
    /^0+$/.test(blob) ? null : execFileSync('git', ['-C', root, 'cat-file', 'blob', blob])
  const modeOf = (mode: string) => Number.parseInt(mode.slice(-3), 8) || FILE_MODE
  const changes = git(root, ['diff-tree', '-r', '-z', '--no-renames', 'HEAD', commit])
  return [...changes.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, from, to, base, next, path]) => ({
      path: path!,
      base: bytes(base!),
      next: bytes(next!),
      baseMode: modeOf(from!),
      mode: modeOf(to!),
    }),
  )
}

export const changesSource = (root: string, { parent, sha }: Commit): boolean =>
  git(root, ['diff-tree', '-r', '--name-only', parent, sha]).split('\n').some(isSource)

/** Each JavaScript file as a minifier rewrites its statements and renames its local variables. */
export async function rewritesIn(root: string): Promise<Trial[]> {
  const scripts = sourcesIn(root).filter(
    ({ path, text }) => /\.[cm]?js$/.test(path) && /function|=>/.test(text),
  )
  const options = { mangle: { toplevel: false, keepNames: true }, codegen: { removeWhitespace: false } }
  return Promise.all(
    scripts.map(async (source) => {
      const { code } = await minify(source.path, source.text, options)
      return { name: `${source.path}, minified`, under: [], top: [editOf(source, code)] }
    }),
  )
}
