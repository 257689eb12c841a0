// Reads what resources/runners/coverage/recorder.cjs writes.
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { z } from 'zod'
import { type Recording, recordsIn, testRefSchema } from '../../recordings.ts'

const functionSchema = z.object({
  isBlockCoverage: z.boolean(),
  ranges: z.array(z.object({ startOffset: z.number(), endOffset: z.number(), count: z.number() })).min(1),
})

export type CountedFunction = z.infer<typeof functionSchema>

const ranSchema = z.array(z.object({ scriptId: z.string(), functions: z.array(functionSchema) }))

const recordSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    at: z.number(),
    owner: z.string().optional(),
    entry: z.string().optional(),
  }),
  z.object({
    type: z.literal('script'),
    scriptId: z.string(),
    file: z.string(),
    kept: z.string().optional(),
  }),
  z.object({ type: z.literal('reading'), at: z.number(), tests: z.array(testRefSchema), ran: ranSchema }),
  z.object({ type: z.literal('finish') }),
  z.object({ type: z.literal('exit'), code: z.number() }),
])

export interface NodeRecording extends Recording<z.infer<typeof ranSchema>> {
  /** `kept` names the file with its source and map. Without it, the script has no source map. */
  scripts: Map<string, { file: string; kept?: string | undefined }>
}

export async function readRecording(path: string): Promise<NodeRecording> {
  const recording: NodeRecording = { id: basename(path, '.records'), at: 0, groups: [[]], scripts: new Map() }
  for (const record of recordsIn(await readFile(path, 'utf8'), recordSchema)) {
    if (record.type === 'start') Object.assign(recording, record)
    else if (record.type === 'script') recording.scripts.set(record.scriptId, record)
    else if (record.type === 'reading') recording.groups.at(-1)!.push(record)
    else if (record.type === 'finish') recording.groups.push([])
    else recording.exitCode = record.code
  }
  return recording
}
