import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { cannotMeasure, type CoverageReading, type CoverageTarget, type Span } from '../../core/coverage.ts'
import { plainText } from '../../sandbox/output.ts'
import type { Coverage, CoverageRun } from '../adapter.ts'
import { matchingFiles, runnerFile } from '../files.ts'
import { withLooseLines, wordsOfCode } from '../loose-lines.ts'
import { quoted } from '../shell.ts'

/** From a line and a column on: a count, and whether there is one. */
const segmentSchema = z.tuple([z.int(), z.int(), z.number(), z.boolean()], z.unknown())
const exportSchema = z.object({
  data: z.array(
    z.object({ files: z.array(z.object({ filename: z.string(), segments: z.array(segmentSchema) })) }),
  ),
})

type Segment = z.infer<typeof segmentSchema>

/** Each segment is a part, with the lines on which it has a word. */
function linesOfSegments(target: CoverageTarget, segments: Segment[]): number[][] {
  const parts = segments.map(() => new Set<number>())
  let at = -1
  for (const { line, start } of wordsOfCode(target)) {
    const column = Buffer.byteLength(target.text.slice(target.text.lastIndexOf('\n', start) + 1, start)) + 1
    const hasBegun = (next?: Segment) => next && (next[0] < line || (next[0] === line && next[1] <= column))
    while (hasBegun(segments[at + 1])) at++
    if (segments[at]?.[3]) parts[at]!.add(line)
  }
  return parts.map((lines) => [...lines])
}

function readingOf({ targets, roots }: CoverageRun, json: string): CoverageReading {
  const exported = exportSchema.parse(JSON.parse(json)).data.flatMap(({ files }) => files)
  const files: CoverageReading['files'] = {}
  const ran: Span['ran'] = {}
  for (const target of targets) {
    const { path } = target
    const { segments = [] } =
      exported.find(({ filename }) => roots.some((root) => filename === join(root, path))) ?? {}
    const counted = segments.flatMap(([, , count], part) => (count > 0 ? part : []))
    if (counted.length > 0) ran[path] = counted
    files[path] = withLooseLines(target, linesOfSegments(target, segments), counted.length > 0)
  }
  return { files, spans: [{ tests: [{}], ran }] }
}

export const rustCoverage: Coverage = {
  measures: (path) => path.endsWith('.rs'),

  async start(run) {
    const { folder, targets, execute } = run
    const script = (action: string) => `sh ${quoted(runnerFile('cargo/llvm'))} ${action} ${quoted(folder)}`
    const lacking = "It takes LLVM's tools: run `rustup component add llvm-tools`."
    if (!(await execute(script('find')))) return { read: async () => cannotMeasure(targets, lacking) }
    const programs = new Set<string>()
    return {
      env: {
        RUSTC_WORKSPACE_WRAPPER: runnerFile('cargo/rustc'),
        LLVM_PROFILE_FILE: join(folder, '%4m.profraw'),
      },
      line(text) {
        const program = /^ +Running .*\((.+)\)\s*$/.exec(plainText(text))?.[1]
        if (program) programs.add(program)
      },
      async read() {
        // Cargo names them from the folder that it ran in.
        const found = await Promise.all(
          run.folders.map((each) => matchingFiles([...programs], join(run.launch.cwd, each))),
        )
        await writeFile(
          join(folder, 'programs'),
          found
            .flat()
            .map((path) => `${path}\n`)
            .join(''),
          { flag: 'wx' },
        )
        await execute([script('export'), ...targets.map(({ path }) => quoted(path))].join(' '))
        const [exported] = await matchingFiles('export.json', folder)
        return exported
          ? readingOf(run, await readFile(exported, 'utf8'))
          : cannotMeasure(targets, 'No test program left a coverage profile.')
      },
    }
  },
}
