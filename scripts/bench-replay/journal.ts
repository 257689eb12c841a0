import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'

/** Records kept a line each as they are made, so that a run can be stopped and taken up again. */
export function openJournal<T>(file: string) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []
  const records = lines.map((line) => JSON.parse(line) as T)
  return {
    records: records as readonly T[],
    add(record: T): T {
      mkdirSync(dirname(file), { recursive: true })
      appendFileSync(file, `${JSON.stringify(record)}\n`)
      records.push(record)
      return record
    },
  }
}

export type Journal<T> = ReturnType<typeof openJournal<T>>
