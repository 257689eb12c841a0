import { rm } from 'node:fs/promises'
import type { RunnerAdapter } from '../adapter.ts'
import { matchingFiles } from '../files.ts'
import { type CaseReader, readJunit } from './read.ts'

const readCase: CaseReader = ({ name, classname, suites, file, status, message }) => {
  if (name === file) return message === undefined ? null : { file, message }
  return {
    name: [...new Set([...suites, classname]), name].filter(Boolean).join(' > '),
    file,
    status,
    message,
  }
}

/** Any command that writes JUnit XML to the files that the check settings name. It takes the place of all others. */
export const junit = (pattern: string): RunnerAdapter => ({
  id: 'junit',
  reportsInProject: true,
  selects: 'nothing',
  async instrument({ launch: { cwd } }) {
    for (const stale of await matchingFiles(pattern, cwd)) await rm(stale)
    return { read: async () => readJunit(await matchingFiles(pattern, cwd), 'junit', readCase) }
  },
})
