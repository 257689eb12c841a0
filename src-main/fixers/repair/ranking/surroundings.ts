import type { ProgramFile } from '../code/program.ts'

const ASKS_MACHINE =
  /\b(process\.(env|cwd)|import\.meta\.env|(exists|access|l?stat)Sync|homedir|hostname|userInfo|isTTY)\b/

/** A longer function does more than ask. */
const LONGEST_WRAPPER = 200

/**
 * Whether the line at an offset asks about the machine, itself or through a name that holds the answer. Checks
 * get other answers than the user does, so an edit there can pass a test here by breaking the real thing.
 */
export function asksMachine({ syntax }: ProgramFile): (offset: number) => boolean {
  const { text, nodes } = syntax
  if (!ASKS_MACHINE.test(text)) return () => false
  const answers = new Set(
    nodes.flatMap((node) => {
      if (node.type !== 'VariableDeclarator' && node.type !== 'FunctionDeclaration') return []
      const asks = node.end - node.start <= LONGEST_WRAPPER && ASKS_MACHINE.test(syntax.source(node))
      return asks && node.id?.type === 'Identifier' ? [node.id.name] : []
    }),
  )
  return (offset) => {
    const end = text.indexOf('\n', offset)
    const line = text.slice(text.lastIndexOf('\n', offset) + 1, end < 0 ? undefined : end)
    return ASKS_MACHINE.test(line) || (line.match(/[\w$]+/g) ?? []).some((name) => answers.has(name))
  }
}
