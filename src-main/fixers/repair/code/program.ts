import { type Scopes, scopesOf } from '../../../languages/javascript/scopes.ts'
import { lineIndex } from '../../../languages/line-index.ts'
import { type Probe, probedText, probesOf } from './probes.ts'
import { ancestors, type Node, parse, type Syntax } from './syntax.ts'

/** Room for the probes of one file. A file's place in the list gives its probes their numbers. */
export const PROBES_PER_FILE = 100_000

export interface ProgramFile {
  syntax: Syntax
  scopes: Scopes
  probes: Probe[]
  firstId: number
  probed: string
  valueProbes: Map<Node, number>
  /** The number of the probe that tells whether `node` ran. */
  reachProbeOf(node: Node): number | undefined
  lineOf(offset: number): number
}

/** null when the text does not parse. */
export function programFile(path: string, text: string, firstId: number): ProgramFile | null {
  const syntax = parse(path, text)
  if (!syntax) return null
  const scopes = scopesOf(syntax)
  const probes = probesOf(syntax, scopes)
  const numbered = (values: boolean) =>
    new Map(
      probes.flatMap(({ role, node }, index) =>
        (role === 'value') === values ? [[node, firstId + index] as const] : [],
      ),
    )
  const reachProbes = numbered(false)
  let place: ReturnType<typeof lineIndex> | undefined
  return {
    syntax,
    scopes,
    probes,
    firstId,
    probed: probedText(syntax, probes, firstId),
    valueProbes: numbered(true),
    reachProbeOf: (node) =>
      reachProbes.get(node) ??
      reachProbes.get(ancestors(node).find((above) => reachProbes.has(above)) ?? node),
    lineOf: (offset) => (place ??= lineIndex(text))(offset).line,
  }
}
