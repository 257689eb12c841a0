import { readFile } from 'node:fs/promises'
import { posix } from 'node:path'
import { cannotMeasure, type CoverageReading, type CoverageTarget, type Span } from '../../core/coverage.ts'
import { pathInside } from '../../platform/files.ts'
import type { Coverage } from '../adapter.ts'
import { matchingFiles, runnerFile } from '../files.ts'
import { withLooseLines, wordsOfCode } from '../loose-lines.ts'
import { findModules, packageOf } from './modules.ts'

/** One package's test program: the folder that it ran in, and each block's count. */
interface Profile {
  folder: string
  blocks: { file: string; block: string; ran: boolean }[]
}

async function readProfile(path: string, roots: string[]): Promise<Profile> {
  const [cwd = '', ...lines] = (await readFile(path, 'utf8')).split('\n')
  const blocks = lines.flatMap((line) => {
    const [, file, block, count] = /^(.+):(\d+\.\d+,\d+\.\d+) \d+ (\d+)$/.exec(line) ?? []
    return file && block ? { file, block, ran: count !== '0' } : []
  })
  return { folder: roots.map((root) => pathInside(root, cwd)).find(Boolean) ?? '.', blocks }
}

/** A block ends on the line on which the next begins, so it has only the lines on which it has a word. */
function linesOfBlocks(target: CoverageTarget, blocks: string[]): number[][] {
  const lines = target.text.split('\n')
  const starts = [0]
  for (const line of lines) starts.push(starts.at(-1)! + line.length + 1)
  // Go counts columns in bytes.
  const offsetOf = (line: number, column: number) =>
    (starts[line - 1] ?? 0) + String(Buffer.from(lines[line - 1] ?? '').subarray(0, column - 1)).length
  const words = wordsOfCode(target)
  return blocks.map((block) => {
    const [line = 0, column = 0, endLine = 0, endColumn = 0] = block.split(/[.,]/).map(Number)
    const [from, to] = [offsetOf(line, column), offsetOf(endLine, endColumn)]
    const own = words.filter(({ start }) => start >= from && start < to).map((word) => word.line)
    return own.length > 0 ? [...new Set(own)] : [endLine]
  })
}

function readingOf(
  targets: (CoverageTarget & { inPackage: string })[],
  profiles: Profile[],
): CoverageReading {
  const files: CoverageReading['files'] = {}
  const spans = profiles.map(({ folder }): Span => ({ tests: [{ file: folder }], ran: {} }))
  for (const target of targets) {
    const { path, inPackage } = target
    const isOwn = ({ file }: { file: string }) => file === `${inPackage}/${posix.basename(path)}`
    const blocks = [
      ...new Set(profiles.flatMap((profile) => profile.blocks.filter(isOwn).map(({ block }) => block))),
    ]
    for (const [index, profile] of profiles.entries()) {
      const ran = profile.blocks.filter((block) => block.ran && posix.dirname(block.file) === inPackage)
      if (ran.length > 0 || profile.folder === posix.dirname(path))
        spans[index]!.ran[path] = ran.filter(isOwn).map(({ block }) => blocks.indexOf(block))
    }
    files[path] = withLooseLines(
      target,
      linesOfBlocks(target, blocks),
      spans.some(({ ran }) => ran[path]),
    )
  }
  return { files, spans }
}

export const goCoverage: Coverage = {
  measures: (path) => path.endsWith('.go'),

  async start({ folder, roots, targets, launch, list }) {
    const modules = await findModules({ root: launch.cwd, files: await list() })
    const placed = targets.map((target) => ({ ...target, inPackage: packageOf(target.path, modules) }))
    return {
      env: {
        COUNTERSIGN_GO_COVERAGE: folder,
        COUNTERSIGN_GO_PACKAGES: [...new Set(placed.map(({ inPackage }) => inPackage))].join(),
        COUNTERSIGN_GO_SCRIPTS: runnerFile('go'),
      },
      async read() {
        const paths = await matchingFiles('*.profile', folder)
        if (paths.length === 0) return cannotMeasure(targets, 'No test program left a coverage profile.')
        const profiles = await Promise.all(paths.map((path) => readProfile(path, roots)))
        const reading = readingOf(placed, profiles)
        // The project's own flags choose the packages, and without -coverpkg each counts only its own tests.
        const isNarrowed = (await matchingFiles('own-flags', folder)).length > 0
        for (const { path, inPackage } of isNarrowed ? placed : []) {
          const counts = ({ blocks }: Profile) => blocks.some(({ file }) => posix.dirname(file) === inPackage)
          if (!profiles.every(counts))
            reading.files[path]!.doubt = "The project's own coverage flags leave out tests that may run it."
        }
        return reading
      },
    }
  },
}
