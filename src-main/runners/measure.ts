// Has each runner's tools measure the coverage of its own files, in one run.
import { mkdir } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { cannotMeasure, type CoverageReading, type Span } from '../core/coverage.ts'
import { pathInside } from '../platform/files.ts'
import type { Launch } from '../sandbox/launch.ts'
import type { CoverageRun, Measuring } from './adapter.ts'
import { runners } from './registry.ts'
import { pathShortener } from './results.ts'
import type { TestCommand } from './test-command.ts'

/** Names the tests as the results do. */
function inProject(roots: string[]): (span: Span) => Span {
  const shorten = pathShortener(roots)
  const places = new Map<string, string>()
  const relative = (file: string) => {
    if (!places.has(file))
      places.set(
        file,
        (isAbsolute(file) && roots.map((root) => pathInside(root, file)).find(Boolean)) || file,
      )
    return places.get(file)!
  }
  return ({ tests, program, ...span }) => ({
    ...span,
    tests: tests.map(({ file, name }) => ({ file: file && relative(file), name: name && shorten(name) })),
    ...(program && { program: { ...program, file: relative(program.file) } }),
  })
}

export async function measureCoverage(
  test: TestCommand,
  launch: Pick<Launch, 'cwd' | 'env' | 'folder'>,
  job: Omit<CoverageRun, 'launch' | 'folder' | 'folders'>,
): Promise<{ parts: Measuring[]; read: () => Promise<CoverageReading> }> {
  let left = job.targets
  const parts: Measuring[] = []
  const ready = new Set([...test.called, ...runners.filter(({ alwaysListens }) => alwaysListens)])
  for (const [index, runner] of [...ready].entries()) {
    const { coverage } = runner
    const targets = left.filter(({ path }) => coverage?.measures(path))
    if (!coverage || targets.length === 0) continue
    left = left.filter((target) => !targets.includes(target))
    const folder = join(launch.folder, `coverage-${index}`)
    await mkdir(folder)
    const part = await coverage.start({ ...job, targets, launch, folder, folders: test.folders })
    // The tests can write to the folder, so what is in it may be anything.
    const unreadable = (error: Error) =>
      cannotMeasure(targets, `Its coverage could not be read: ${error.message}`)
    const read = async () => {
      const { files, spans } = await part.read().catch(unreadable)
      // Results that come from elsewhere name the tests in their own way.
      return {
        files,
        spans: test.listening.includes(runner) ? spans : spans.map(({ ran }) => ({ tests: [{}], ran })),
      }
    }
    parts.push({ ...part, read })
  }
  return {
    parts,
    async read() {
      const readings = await Promise.all(parts.map((part) => part.read()))
      return {
        files: Object.fromEntries(readings.flatMap(({ files }) => Object.entries(files))),
        spans: readings.flatMap(({ spans }) => spans).map(inProject(job.roots)),
      }
    },
  }
}
