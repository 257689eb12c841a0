// What Countersign is measured against: one prompt with the file and the failure, and one whole-file answer.
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { askForFacts } from '../../src-main/fixers/agent/model-client/facts.ts'
import { isOverflow } from '../../src-main/fixers/agent/model-client/failure.ts'
import { streamCompletion } from '../../src-main/fixers/agent/model-client/stream.ts'
import { clip, tokensIn } from '../../src-main/fixers/agent/tokens.ts'
import { endpointOf, type Setting } from './countersign.ts'

const FAILURE_TOKENS = 400
const STALL_MS = 280_000

/** From the first sign of a failure, since a runner prints its passing tests too. */
const failureIn = (output: string) =>
  clip(
    output.slice(Math.max(output.search(/^not ok|^\s+\d+ failing|^\w*Error/m), 0)).slice(0, 3000),
    FAILURE_TOKENS,
  )

/** It is told which file holds the bug, which Countersign is not. Returns the tokens that it took. */
export async function askPlainly(folder: string, file: string, output: string, setting: Setting) {
  const endpoint = endpointOf(setting)
  const { signal } = new AbortController()
  const source = await readFile(join(folder, file), 'utf8')
  const content = `${file} has a bug.\n\n\`\`\`js\n${source}\n\`\`\`\n\nThe tests fail:\n\n${failureIn(output)}\n\nReply with the whole corrected file in one code block.`
  const { small } = await askForFacts(endpoint, signal)
  const body = {
    model: endpoint.model,
    messages: [{ role: 'user', content }],
    stream: true,
    stream_options: { include_usage: true },
  }
  // A small model may never stop by itself.
  const limit = small && { max_tokens: tokensIn(source) + 500, temperature: 0 }
  try {
    const reply = await streamCompletion(endpoint, { ...body, ...limit }, signal, STALL_MS)
    const blocks = [...reply.content.matchAll(/```\w*\n([^]*?)(?:```|$)/g)].map(([, code = '']) => code)
    await writeFile(join(folder, file), blocks.sort((a, b) => b.length - a.length)[0] ?? reply.content)
    return (reply.tokens?.input ?? 0) + (reply.tokens?.output ?? 0)
  } catch (error) {
    if (isOverflow(error)) return 0
    throw error
  }
}
