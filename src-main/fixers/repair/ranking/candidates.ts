import type { ProgramFile } from '../code/program.ts'
import type { ValueKind } from '../code/sighting.ts'
import { ancestors, functionName, isFunction, type Node } from '../code/syntax.ts'
import { type Edit, narrowed } from '../edit.ts'
import type { Idioms } from '../templates/idioms.ts'
import type { Context, Rewrite } from '../templates/template.ts'
import { type EditKind, templates } from '../templates/templates.ts'
import type { Site } from './spectrum.ts'
import { asksMachine } from './surroundings.ts'

const MOST_SITES = 800
const MOST_CANDIDATES = 12_000
/** A file is beside the point when its most suspicious line scores under this share of the top one. */
const ASIDE_SHARE = 0.5

export interface Candidate extends Edit {
  /** The probe that tells whether a test runs the edited code. */
  probe: number
  line: number
  functionName: string | null
  /** `sibling` is a name from a short list of those that get mixed up, such as `slice` for `splice`. */
  kind: EditKind | 'sibling'
  weight: number
  removes: Rewrite['removes']
  coerces: Rewrite['coerces']
  /** Nothing in its file sets the failing tests apart, as something in another file does. */
  isAside: boolean
  action: string
  clue: string | undefined
  inStack: boolean
  /** How believable the edit is from the code alone, on the templates' scale. */
  naturalness: number
  /** `naturalness`, and how strongly the failures point at its place. */
  score: number
}

/** What the source and the test run tell about the project. */
interface Knowledge {
  idioms: Idioms
  naturalness: (edit: Edit) => number
  kinds: Map<number, Set<ValueKind>>
  /** The message of the failure in hand. */
  message: string
}

const nothingSeen: ReadonlySet<ValueKind> = new Set()

/** That code looks like the rest says more than that it doesn't: much right code is written only once. */
const familiarity = (logGain: number) => Math.max(-1.2, Math.min(3, 0.3 * logGain))

/** The names that an engine's error blames, as in "x is not defined" or "(reading 'x')". */
function blamedNames(message: string): Set<string> {
  const blamed = message.matchAll(
    /([\w$]+) is not (?:defined|a function|iterable|a constructor)|\((?:reading|setting) '([\w$]+)'\)/g,
  )
  return new Set(blamed.map((match) => match[1] ?? match[2] ?? ''))
}

function nearestFunctionName({ syntax }: ProgramFile, node: Node): string | null {
  const names = ancestors(node)
    .filter(isFunction)
    .map((around) => functionName(syntax, around))
  return names.find((name) => name !== null && name !== 'module.exports') ?? null
}

function contextFor(file: ProgramFile, { idioms, kinds }: Knowledge): Context {
  return {
    syntax: file.syntax,
    scopes: file.scopes,
    idioms,
    blind: kinds.size === 0,
    source: (node) => file.syntax.source(node),
    kinds: (node) => kinds.get(file.valueProbes.get(node) ?? -1) ?? nothingSeen,
  }
}

/** Every template at every site, best first. */
export function candidatesAt(allSites: readonly Site[], knowledge: Knowledge): Candidate[] {
  const sites = new Map(allSites.slice(0, MOST_SITES).map((site) => [site.probe, site]))
  const topScore = allSites[0]?.score ?? 1
  const blamed = blamedNames(knowledge.message)
  const distinct = new Map<string, Candidate>()
  for (const file of new Set(sites.values().map((site) => site.file))) {
    const { path, text } = file.syntax
    const context = contextFor(file, knowledge)
    const isAboutMachine = asksMachine(file)
    const isAside = allSites.find((site) => site.file === file)!.score < ASIDE_SHARE * topScore
    for (const node of file.syntax.nodes) {
      const site = sites.get(file.reachProbeOf(node) ?? -1)
      if (!site || isAboutMachine(node.start)) continue
      const name = node.type === 'MemberExpression' ? node.property : node
      const pointedAt =
        1.5 * Math.log(site.score / topScore) + (name.type === 'Identifier' && blamed.has(name.name) ? 1 : 0)
      const place = {
        probe: site.probe,
        inStack: site.inStack,
        isAside,
        line: file.lineOf(node.start),
        functionName: nearestFunctionName(file, node),
      }
      const proposals = templates.flatMap(({ kind, template }) =>
        Array.from(template(node, context), (rewrite) => ({ ...rewrite, kind })),
      )
      for (const proposal of proposals) {
        const { start, end } = proposal.range ?? node
        const edit = { path, start, end, text: proposal.text }
        const least = narrowed(text, edit)
        if (least.start === least.end && least.text === '') continue
        // The model would only say how usual the condition was, not whether it belongs.
        const naturalness =
          proposal.weight + (proposal.removes ? 0 : familiarity(knowledge.naturalness(edit)))
        const key = `${path}:${least.start}:${least.end}:${least.text}`
        if (naturalness <= (distinct.get(key)?.naturalness ?? -Infinity)) continue
        distinct.set(key, {
          ...edit,
          ...place,
          kind: proposal.isSibling ? 'sibling' : proposal.kind,
          weight: proposal.weight,
          removes: proposal.removes,
          coerces: proposal.coerces,
          action: proposal.action,
          clue: proposal.clue,
          naturalness,
          score: naturalness + pointedAt,
        })
      }
    }
  }
  return [...distinct.values()].sort((a, b) => b.score - a.score).slice(0, MOST_CANDIDATES)
}
