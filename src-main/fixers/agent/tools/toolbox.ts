import { detectFormatters } from '../../../runners/formatters.ts'
import type { ToolContext } from '../tool-context.ts'
import { addTest } from './add-test.ts'
import { deleteFile } from './delete-file.ts'
import { discardEdits } from './discard-edits.ts'
import { editFile } from './edit-file.ts'
import { finishChange } from './finish-change.ts'
import { format } from './format.ts'
import { git } from './git.ts'
import { listFiles } from './list-files.ts'
import { readFile } from './read-file.ts'
import { renameFile } from './rename-file.ts'
import { reportFinding } from './report-finding.ts'
import { runCommand } from './run-command.ts'
import { runTests } from './run-tests.ts'
import { search } from './search.ts'
import type { Tool } from './tool.ts'
import { webSearch } from './web-search.ts'
import { writeFile } from './write-file.ts'

/** Batches run side by side and are many, so they get few tools. */
export const batchTools = [readFile, search, reportFinding]

/** With less room than this, a model goes without the tools that others can stand in for. */
export const ROOMY_TOKENS = 16_000

/** They are the same at every turn of a conversation, so that the endpoint can reuse what it has read. */
export async function toolsFor(
  { modelSession, editSession, view }: ToolContext,
  { edit, report }: { edit: boolean; report: boolean },
): Promise<Tool[]> {
  const { tavilyKey } = modelSession.options
  const { sandboxed } = editSession.checks
  const roomy = (await modelSession.room([])) >= ROOMY_TOKENS
  const formatters = await detectFormatters(async (path) => (await view.readIfPossible(path))?.text ?? '')
  const editing = [
    editFile,
    writeFile,
    addTest,
    runTests,
    // Only a sandbox can keep a command from credentials, and from the rest of the computer.
    sandboxed && runCommand,
    ...(roomy || !sandboxed ? [renameFile, deleteFile] : []),
    formatters.length > 0 && format(formatters),
    discardEdits,
    finishChange,
  ]
  const tools = [
    roomy && listFiles,
    readFile,
    search,
    git,
    (report || roomy) && reportFinding,
    ...(edit ? editing : []),
    tavilyKey !== null && tavilyKey !== '' && webSearch(tavilyKey),
  ]
  return tools.filter((tool) => tool !== false)
}
