export interface PathRule {
  glob: string
  effect: 'deny' | 'protect'
  reason: string
}

export interface Policy {
  autoApproveBelow: number
  approvalFrom: number
  dualApprovalFrom: number
  maxFiles: number
  maxChangedLines: number
  requesterMayApprove: boolean
  /** Each of these three asks for an approval where a change falls short of it. */
  requireProof: boolean
  requireCoverage: boolean
  requireMutantsCaught: boolean
  pathRules: PathRule[]
}

export const demands = ['requireProof', 'requireCoverage', 'requireMutantsCaught'] as const
export type Demand = (typeof demands)[number]

export const noDemands: Record<Demand, boolean> = {
  requireProof: false,
  requireCoverage: false,
  requireMutantsCaught: false,
}

export interface PolicyVersion {
  /** 0 is the built-in default. */
  version: number
  /** null for the default of every project. */
  projectId: string | null
  policy: Policy
  yaml: string
  actor: string | null
  at: string | null
  note: string
  /** In a history: this version dropped the project's override, and `policy` is the default of that time. */
  cleared?: boolean
}
