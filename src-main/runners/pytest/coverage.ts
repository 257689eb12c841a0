// Reads what resources/runners/pytest/countersign_recorder.py writes.
import { readFile, writeFile } from 'node:fs/promises'
import { basename, delimiter, join } from 'node:path'
import { z } from 'zod'
import type { CoverageReading, CoverageTarget, Span } from '../../core/coverage.ts'
import type { Coverage } from '../adapter.ts'
import { matchingFiles, runnerFile } from '../files.ts'
import { type Recording, recordsIn, spansOf, testRefSchema } from '../recordings.ts'

/** A file's first number says that it was loaded, and the rest are its parts. */
const IDS_PER_FILE = 1_000_000

const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start'), at: z.number(), owner: z.string().nullable(), entry: z.string() }),
  z.object({ type: z.literal('file'), index: z.int(), parts: z.array(z.array(z.int())) }),
  z.object({ type: z.literal('unprobed'), index: z.int() }),
  z.object({
    type: z.literal('reading'),
    at: z.number(),
    tests: z.array(testRefSchema),
    ran: z.array(z.int()),
  }),
])

async function read(folder: string, targets: CoverageTarget[]): Promise<CoverageReading> {
  const files: CoverageReading['files'] = Object.fromEntries(targets.map(({ path }) => [path, { parts: [] }]))
  const recordings: Recording<number[]>[] = []
  for (const path of await matchingFiles('*.records', folder)) {
    const recording: Recording<number[]> = { id: basename(path, '.records'), at: 0, groups: [[]] }
    for (const record of recordsIn(await readFile(path, 'utf8'), recordSchema)) {
      if (record.type === 'start') Object.assign(recording, record)
      else if (record.type === 'reading') recording.groups[0]!.push(record)
      else if (record.type === 'file') files[targets[record.index]!.path]!.parts = record.parts
      else
        files[targets[record.index]!.path]!.doubt =
          'It is run as a script, or loaded by a tool that compiles it in its own way.'
    }
    recordings.push(recording)
  }
  const spans = spansOf(recordings, (ids: number[]) => {
    const ran: Span['ran'] = {}
    for (const id of ids) {
      const parts = (ran[targets[Math.floor(id / IDS_PER_FILE)]!.path] ??= [])
      if (id % IDS_PER_FILE > 0) parts.push((id % IDS_PER_FILE) - 1)
    }
    return ran
  })
  return { files, spans }
}

/** Where a command sets the variable for itself. Other steps keep their words, by which they are known. */
const ownPath = /(?<=\bexport )PYTHONPATH=|\bPYTHONPATH=(?=[^;&|]*\b(pytest|unittest)\b)/g

export const pythonCoverage: Coverage = {
  measures: (path) => path.endsWith('.py'),

  async start({ folder, roots, targets, launch }) {
    const job = { roots, targets: targets.map(({ path, lines }) => ({ path, lines })) }
    await writeFile(join(folder, 'job.json'), JSON.stringify(job))
    const modules = runnerFile('pytest')
    return {
      command: (command) => command.replace(ownPath, '$&"$COUNTERSIGN_PYTHON_PATH":'),
      env: {
        COUNTERSIGN_PYTHON_COVERAGE: folder,
        COUNTERSIGN_PYTHON_PATH: modules,
        PYTHONPATH: [modules, launch.env.PYTHONPATH ?? []].flat().join(delimiter),
      },
      read: () => read(folder, targets),
    }
  },
}
