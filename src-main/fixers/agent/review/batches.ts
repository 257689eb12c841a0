import type { SourceFile } from '../../../core/project.ts'
import { Conversation, Stuck } from '../conversation.ts'
import { escalate } from '../escalate.ts'
import { describeFinding } from '../findings.ts'
import { isOverflow } from '../model-client/failure.ts'
import { guidanceSection, readerPrompt, sections } from '../prompts.ts'
import { thoseThatFit } from '../tokens.ts'
import type { ToolContext } from '../tool-context.ts'
import { specsOf } from '../tools/tool.ts'
import { batchTools } from '../tools/toolbox.ts'
import { batchesOf, blockOf, halves, type Piece } from './pieces.ts'
import type { ReadingList } from './reading-list.ts'

const BATCHES_AT_ONCE = 4
/** Models overlook more as a prompt grows, however large their window. */
const MOST_BATCH_TOKENS = 24_000

export const CUT_OFF = "The model's reply on it was cut off. The next review tries it again."

/** Shows the model every one of `files`, several batches at a time. Batches only read and report. */
export async function readInBatches(
  context: ToolContext,
  list: ReadingList,
  files: SourceFile[],
  guidance?: string,
) {
  const { modelSession, editSession, view, findings } = context
  let model = await modelSession.model()
  const room = () => Math.min(model.room(specsOf(batchTools)) * 0.65, MOST_BATCH_TOKENS)
  const linesRead = new Map<string, number>()
  const total = list.pendingCount
  const showProgress = () =>
    editSession.progress({
      phase: 'agent',
      label: `${model.name} is reading files`,
      done: total - list.pendingCount,
      total,
    })

  function conversationOn(batch: Piece[]): Conversation {
    const paths = batch.map(({ file }) => file.path)
    const known = thoseThatFit(
      findings.open.filter(({ path }) => paths.includes(path)).map(describeFinding),
      room() * 0.1,
    )
    const content = sections(
      guidanceSection(guidance, Math.min(room() * 0.1, 800)),
      batch.map(blockOf).join('\n'),
      known.length > 0 && `Known already:\n${known.join('\n')}`,
      'Review these files.',
    )
    const opening = { role: 'user' as const, content, short: `Review ${paths.join(', ')}.`, files: paths }
    return new Conversation(context, batchTools, [{ role: 'system', content: readerPrompt }, opening], {
      whole: true,
      aside: true,
    })
  }

  async function read(batch: Piece[]): Promise<void> {
    const hadEscalated = modelSession.escalatedTo !== undefined
    try {
      const { cutOff } = await conversationOn(batch).turn()
      for (const { file, lines, linesInFile } of batch) {
        linesRead.set(file.path, (linesRead.get(file.path) ?? 0) + lines.length)
        if (cutOff) list.skip(file, CUT_OFF)
        else if (linesRead.get(file.path) === linesInFile)
          await list.markRead(file, findings.reportedIn(file.path))
      }
      showProgress()
    } catch (error) {
      // Another batch may have turned to the stronger model meanwhile.
      if (
        error instanceof Stuck &&
        !hadEscalated &&
        (modelSession.escalatedTo || escalate(context, 'is stuck'))
      ) {
        model = await modelSession.model()
        return read(batch)
      }
      const smaller = isOverflow(error) && halves(batch)
      if (!smaller) throw error
      for (const half of smaller) await read(half)
    }
  }

  showProgress()
  // A reader that fails closes the shared generator, so the others stop after the batch in hand.
  const batches = batchesOf(files, view, list, room)
  const readers = Array.from({ length: model.facts.small ? 1 : BATCHES_AT_ONCE }, async () => {
    for await (const batch of batches) await read(batch)
  })
  await Promise.allSettled(readers)
  await Promise.all(readers)
}
