export const severities = ['low', 'medium', 'high', 'critical'] as const
export type Severity = (typeof severities)[number]

export const categories = ['bug', 'security', 'quality'] as const
export type Category = (typeof categories)[number]

export interface Finding {
  /** From `findingId`, so it survives edits elsewhere in the file. */
  id: string
  path: string
  /** Lines and columns count from 1; the end column is exclusive. */
  line: number
  column: number
  endLine: number
  endColumn: number
  rule: string
  category: Category
  severity: Severity
  message: string
  /** Why it matters. */
  why: string
  /** The tool or model that reported it. */
  source: string
  /** A model reported it, and no test has shown it to be real. */
  unconfirmed?: true
  /** The change that fixes it, unless that was skipped, rejected or undone. */
  changeId?: string
  /** That change is applied. */
  fixed?: true
  /** Its line has been edited or removed since, so `line` is only where it would be. */
  gone?: true
  dismissed?: { reason: string; actor: string; at: string }
}

export function confirmed(finding: Finding): Finding {
  const { unconfirmed: _, ...rest } = finding
  return rest
}

/** A fix is proven by a test that fails without it, which shows that the problem was real. */
export const fixedBy = (finding: Finding, { id, proof }: { id: string; proof: string }): Finding => ({
  ...(proof === 'proven' ? confirmed(finding) : finding),
  changeId: id,
})

export const atLeast = (severity: Severity, floor: Severity): boolean =>
  severities.indexOf(severity) >= severities.indexOf(floor)

export const worstFirst = (a: Pick<Finding, 'severity'>, b: Pick<Finding, 'severity'>): number =>
  severities.indexOf(b.severity) - severities.indexOf(a.severity)
