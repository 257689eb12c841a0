import { isMap, isNode, isScalar, LineCounter, parseDocument, stringify, visit, type Document } from 'yaml'
import { z } from 'zod'
import { inMegabytes, limits } from '../limits.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { defaultPolicy } from './default-policy.ts'
import { pathRuleSchema } from './policy-rules.ts'
import type { Policy, PolicyVersion } from './policy.ts'

const scoreMessage = 'must be a whole number from 0 to 100 (101 for never), without quotes'
const score = z.int(scoreMessage).min(0, scoreMessage).max(101, scoreMessage)
const sizeMessage = 'must be a whole number of 1 or more, without quotes'
const size = z.int(sizeMessage).min(1, sizeMessage)

const flag = z.boolean('must be true or false, without quotes')

const documentSchema = z
  .strictObject(
    {
      autoApproveBelow: score,
      approvalFrom: score,
      dualApprovalFrom: score,
      maxFiles: size,
      maxChangedLines: size,
      requesterMayApprove: flag,
      requireProof: flag,
      requireCoverage: flag,
      requireMutantsCaught: flag,
      pathRules: z.array(pathRuleSchema, 'must be a list of rules; write [] for none'),
    },
    'must be a set of keys and values, such as "approvalFrom: 70"',
  )
  .partial()

/** What is wrong with one value, for a form that has fields and no lines. `reason` names values by their paths. */
interface Fault {
  path: PropertyKey[]
  reason: string
}

const refused = (line: number, reason: string, fault?: Fault) =>
  new PolicyRefusal(
    `The policy is refused at line ${line}: ${reason}. The policy in force is unchanged.`,
    line,
    fault,
  )

class PolicyRefusal extends Refusal {
  readonly fault: Fault | undefined

  constructor(message: string, line: number, fault?: Fault) {
    super('invalid', message, { line })
    this.fault = fault
  }
}

/** Where the value at `path` is named, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0
  const parent = document.getIn(path.slice(0, -1), true)
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true)
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1))
}

function explain(issue: z.core.$ZodIssue): { path: PropertyKey[]; reason: string } {
  if (issue.code !== 'unrecognized_keys') {
    return { path: issue.path, reason: `${z.core.toDotPath(issue.path) || 'it'} ${issue.message}` }
  }
  const [key = ''] = issue.keys
  const known = Object.keys((issue.path.length === 0 ? documentSchema : pathRuleSchema).shape)
  return {
    path: [...issue.path, key],
    reason: `"${key}" is not a key here; the keys are ${known.join(', ')}`,
  }
}

function valueOf(document: Document): unknown {
  try {
    return document.toJS()
  } catch (error) {
    throw refused(1, messageOf(error))
  }
}

/** An exported policy says where it came from, which is no part of the next version. */
const originKeys = ['version', 'projectId', 'actor', 'at', 'note'] satisfies (keyof PolicyVersion)[]

const QUOTE_GLOBS = 'a value that starts with * must be in quotes, as in glob: "*.pem"'

/** Reads YAML or JSON. Missing keys come from `defaults`. */
export function parsePolicy(text: string, defaults: Policy): Policy {
  if (Buffer.byteLength(text) > limits.policyBytes) {
    throw new Refusal(
      'too_large',
      `The policy is over ${inMegabytes(limits.policyBytes)}. Cover many paths with one glob.`,
    )
  }
  if (text.includes('\0')) throw refused(1, 'it is not UTF-8 text; save it as UTF-8')
  const lineCounter = new LineCounter()
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const document = parseDocument(source, { lineCounter, prettyErrors: false, logLevel: 'error' })
  const lineAt = (offset: number) => lineCounter.linePos(offset).line
  const refusedAt = (path: PropertyKey[], reason: string) =>
    refused(lineAt(offsetOf(document, path)), reason, { path, reason })

  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) throw refused(lineAt(alias.range?.[0] ?? 0), QUOTE_GLOBS)
    },
  })
  const [problem] = [...document.errors, ...document.warnings]
  if (problem) throw refused(lineAt(problem.pos[0]), problem.message)
  if (document.contents === null) throw refused(1, 'it is empty; write {} to take every default')

  if (isMap(document.contents)) for (const key of originKeys) document.delete(key)
  const parsed = documentSchema.safeParse(valueOf(document))
  if (!parsed.success) {
    const [first] = parsed.error.issues.toSorted(
      (a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'),
    )
    const { path, reason } = explain(first!)
    throw refusedAt(path, reason)
  }
  const { approvalFrom = Math.min(defaults.approvalFrom, parsed.data.dualApprovalFrom ?? Infinity) } =
    parsed.data
  const { dualApprovalFrom = Math.max(defaults.dualApprovalFrom, approvalFrom) } = parsed.data
  const { autoApproveBelow = Math.min(defaults.autoApproveBelow, approvalFrom) } = parsed.data
  if (autoApproveBelow > approvalFrom) {
    const reason = `autoApproveBelow (${autoApproveBelow}) must not be above approvalFrom (${approvalFrom})`
    throw refusedAt(['autoApproveBelow'], reason)
  }
  if (dualApprovalFrom < approvalFrom) {
    const reason = `dualApprovalFrom (${dualApprovalFrom}) must not be below approvalFrom (${approvalFrom})`
    throw refusedAt(['dualApprovalFrom'], reason)
  }
  return { ...defaults, ...parsed.data, autoApproveBelow, approvalFrom, dualApprovalFrom }
}

/** The value for which a policy would be refused, if there is one. */
export function faultIn(text: string): Fault | null {
  try {
    parsePolicy(text, defaultPolicy(false))
    return null
  } catch (error) {
    if (error instanceof PolicyRefusal && error.fault) return error.fault
    throw error
  }
}

export const policyYaml = (policy: Policy): string =>
  stringify(policy, { lineWidth: 0, aliasDuplicateObjects: false })
