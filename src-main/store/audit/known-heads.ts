import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Head } from '../../core/audit/chain.ts'
import { sha256 } from '../../core/bytes.ts'
import { errorCode } from '../../core/refusal.ts'
import type { Database } from '../database.ts'
import { holdsHead } from './chain-rows.ts'

export interface KnownHead extends Head {
  generation: number
}

/** Events that this computer saw committed, noted outside the database so that a cut tail shows. */
export interface KnownHeads {
  list(): Promise<KnownHead[]>
  advance(head: KnownHead): Promise<void>
}

const nameOf = ({ generation, seq, hash }: KnownHead) => `${generation}-${seq}-${hash}`

function parseName(name: string): KnownHead[] {
  const [, generation, seq, hash] = /^(\d+)-(\d+)-([0-9a-f]{64})$/.exec(name) ?? []
  return hash ? [{ generation: Number(generation), seq: Number(seq), hash }] : []
}

/**
 * Each head is an empty file whose name says it all. So none can be half written, and with no lock a slow
 * process can only add a lower head beside a higher one, never replace it.
 */
export function knownHeadsIn(auditFolder: string, { kind, location, reader }: Database): KnownHeads {
  const folder = join(auditFolder, kind === 'sqlite' ? 'heads' : `heads-${sha256(location).slice(0, 12)}`)

  async function list() {
    try {
      return (await readdir(folder)).flatMap(parseName)
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return []
      throw error
    }
  }

  async function note(head: KnownHead) {
    await mkdir(folder, { recursive: true })
    await writeFile(join(folder, nameOf(head)), '')
    for (const older of await list()) {
      // A head that the log no longer holds is the proof of damage, and stays.
      if (older.generation === head.generation && older.seq < head.seq && (await holdsHead(reader, older)))
        await rm(join(folder, nameOf(older)), { force: true })
    }
  }

  // The transaction is committed by now, so it must not be reported as failed. The last head remains a bound.
  return { list, advance: (head) => note(head).catch(() => {}) }
}
