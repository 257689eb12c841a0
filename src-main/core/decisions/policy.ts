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
  pathRules: PathRule[]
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
