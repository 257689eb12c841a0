// What an editor and `countersign host` say to each other. docs/host.md describes it.
// Editors are released apart from Countersign, so this file imports nothing, and holds only types.
//
// A `folder` is an absolute path, and a `path` is relative to it, with forward slashes. Lines and columns count
// from 1. Times are ISO 8601. Every text is plain, never markup, unless its name says Markdown.

/** Fields, methods and the members of a union may be added within a version. Anything else makes a new one. */
export type ProtocolVersion = 1

/** The `data` of a JSON-RPC error. The error's `message` names the cause and the next step, and can be shown as it is. */
export interface Problem {
  kind:
    | 'version_mismatch'
    | 'invalid'
    | 'unauthenticated'
    | 'passphrase_needed'
    | 'forbidden'
    | 'not_found'
    | 'conflict'
    | 'too_large'
    | 'rate_limited'
    | 'unavailable'
    | 'cancelled'
    | 'unexpected'
}

export type Tone = 'good' | 'neutral' | 'warning' | 'bad'

/** For each action: why this actor can't take it now, or null if they can. */
type Refusals<Action extends string> = Record<Action, string | null>

/** A line of a tree, ready to show. With a `path`, it leads to that place. */
export interface Row {
  label: string
  text: string
  tone: Tone
  path?: string
  line?: number
  children?: Row[]
}

/** What the editor keeps for the user. The host holds it in memory, and each call replaces all of it. */
export interface Configuration {
  /** In place of the model in Countersign's own settings. */
  model?: { baseUrl: string; model: string } | null
  /** By the origin of an endpoint, such as `https://api.openai.com`. A key is sent to no other. */
  modelKeys?: Record<string, string>
  tavilyKey?: string | null
  /** By the `url` of a team's server. A token is sent to no other. */
  teamTokens?: Record<string, string>
}

export interface Actor {
  id: string
  name: string
  role: string
  roleLabel: string
  /** Anyone may switch to it, with no passphrase. */
  demo: boolean
}

export interface Status {
  /** null until someone signs in, and `whyNoActor` then says how. */
  actor: Actor | null
  whyNoActor: string | null
  refusals: Refusals<'run' | 'approve' | 'apply' | 'export'>
  /** The banner, while incident mode is on. */
  incident: string | null
  team: { url: string; connected: boolean; needsToken: boolean; problem: string | null } | null
  /** The model that runs would use. */
  model: { baseUrl: string; model: string; hasKey: boolean } | null
}

export interface Project {
  id: string
  name: string
  /** With links resolved. Notifications name the folder in this way. */
  folder: string
  /** Whether its code may be run. null until the user has been asked. */
  trusted: boolean | null
  branch: string | null
  warning: string | null
}

export interface Risk {
  mode: 'auto_approved' | 'warning' | 'approval_required' | 'blocked'
  /** Such as "Approval required". */
  label: string
  tone: Tone
  /** From 0 to 100. */
  score: number
  /** It is the preview of a plan, and no change has been decided yet. */
  preview: boolean
  /** Why this decision. */
  why: Row[]
}

export interface Verdict {
  proof: 'proven' | 'passing' | 'failing' | 'untested'
  /** Short enough for a status bar, such as "Proven, 2 lines not run". */
  headline: string
  tone: Tone
  rows: Row[]
}

export interface ChangedFile {
  path: string
  kind: 'added' | 'modified' | 'deleted' | 'renamed'
  renamedFrom: string | null
  added: number
  removed: number
}

export type ChangeAction = 'approve' | 'reject' | 'requestChanges' | 'skip' | 'apply' | 'undo' | 'reply'

export interface Change {
  id: string
  /** Names the revision. Pass it back with a vote or an apply, which then fail if the change has moved on. */
  digest: string
  revision: number
  projectId: string | null
  projectName: string | null
  runId: string | null
  title: string
  reason: string
  author: string
  requester: string
  status:
    | 'pending'
    | 'approved'
    | 'changes_requested'
    | 'blocked'
    | 'rejected'
    | 'skipped'
    | 'applied'
    | 'undone'
  /** Such as "pending, with 0 of 1 approval". */
  standing: string
  open: boolean
  /** Why it no longer fits the folder. */
  stale: string | null
  /** It is the folder's own work, so applying it writes nothing. */
  inPlace: boolean
  files: ChangedFile[]
  /** Run after it is applied, and not undone. Show them first. */
  commands: string[]
  dependsOn: string[]
  verdict: Verdict
  risk: Risk
  /** What it needs in order to be applied, met or not. */
  requirements: Row[]
  comments: Row[]
  refusals: Refusals<ChangeAction>
  updatedAt: string
}

export interface FileSides extends ChangedFile {
  /** null where the file does not exist, or `whyHidden`. Secrets are masked. */
  before: string | null
  after: string | null
  whyHidden: string | null
}

export interface FileMarks {
  path: string
  /** The SHA-256, in hex, of the text that was proved, with no BOM and LF line ends. For any other text the marks are stale. */
  textDigest: string
  marks: {
    line: number
    /**
     * `unnoticed`: a mutant of it survived. `run`: tests ran it, and no mutant was tried. `differs`: the function
     * that begins here answers an input differently from the old code.
     */
    kind: 'not-run' | 'unnoticed' | 'run' | 'checked' | 'differs'
    text: string
  }[]
}

export interface Finding {
  id: string
  path: string
  line: number
  column: number
  endLine: number
  /** Exclusive. */
  endColumn: number
  severity: 'low' | 'medium' | 'high' | 'critical'
  rule: string
  source: string
  message: string
  why: string
  /** A model reported it, and no test has shown it to be real. */
  unconfirmed: boolean
  /** The change that would fix it. */
  changeId: string | null
}

export interface Activity {
  /** Its place in the run's timeline, from 0. */
  index: number
  at: string
  tone: Tone
  text: string
  detail: string | null
}

/** An outside agent's request for permission. */
export interface Question {
  id: string
  agent: string
  title: string
  detail: string
  options: { id: string; label: string; allows: boolean }[]
}

export interface Progress {
  label: string
  done: number | null
  total: number | null
}

export interface Run {
  id: string
  kind: 'review' | 'task'
  folder: string
  requester: string
  request: string | null
  startedAt: string
  /** null while it runs. */
  end: 'done' | 'cancelled' | 'over_budget' | 'stuck' | 'failed' | null
  progress: Progress | null
  summary: string
  notices: string[]
  plan: { summary: string; steps: string[]; files: string[]; commands: string[] } | null
  /** It waits for `run/confirmPlan` or `job/cancel`. */
  awaitsConfirmation: boolean
  questions: Question[]
  /** Why this actor may not confirm its plan, answer its questions or steer it. null if they may. */
  whyNotDirect: string | null
  /** That of its latest change or, until it has one, of its plan. */
  risk: Risk | null
  changeIds: string[]
}

/** Something that is going on in a folder, whichever process began it. A review's or a task's id is its run's. */
export interface Job {
  id: string
  kind: 'review' | 'task' | 'proof' | 'mutants'
  folder: string
  /** Such as "Review, started by lead in a terminal". */
  title: string
  requester: string
  /** This host runs it, so it ends with this host. */
  here: boolean
  progress: Progress | null
  /** Whose mutants these are. */
  changeId: string | null
}

type Method<Params, Result> = { params: Params; result: Result }
type Nothing = Record<string, never>
type InFolder = { folder: string }
type ById = { id: string }
type Revision = { id: string; digest: string }
/** The absolute paths of the editor's buffers that have unsaved edits. */
type Unsaved = { unsaved?: string[] }
type Outcome = { changes: Change[]; notes: string[] }

/** `$/cancelRequest` stops any of them. */
export interface Requests {
  /** Comes first. The host answers without opening the store. */
  initialize: Method<
    { protocolVersion: number; client?: { name: string; version?: string } },
    { protocolVersion: ProtocolVersion; version: string }
  >
  /** Cancels what this host runs, and answers once that is recorded. The notification `exit` follows. */
  shutdown: Method<Nothing, null>
  configure: Method<Configuration, null>
  status: Method<Nothing, Status>

  'actor/list': Method<Nothing, Actor[]>
  'actor/switch': Method<{ id: string; passphrase?: string }, Status>
  /** Connects this computer, for the app and the terminal too. Keep the token for `configure`, under `team.url`. */
  'team/connect': Method<{ url: string; token: string }, Status>
  'team/disconnect': Method<Nothing, Status>

  'model/endpoints': Method<
    Nothing,
    { label: string; baseUrl: string; needsKey: boolean; models: string[]; note: string }[]
  >
  /** Asks the endpoint, with the key of its origin. */
  'model/list': Method<{ baseUrl: string }, string[]>
  'agent/list': Method<Nothing, { id: string; name: string; installed: boolean; install: string }[]>

  /** Runs none of its code. */
  'project/open': Method<InFolder, Project>
  'project/trust': Method<InFolder & { trusted: boolean }, Project>

  /** Proves the folder's work as it is on disk. `notes` say what that leaves out. Mutants follow, with `changed`. */
  'work/prove': Method<
    InFolder & Unsaved & { source?: 'branch' | 'uncommitted' | 'staged' },
    { change: Change; notes: string[] }
  >
  /** The newest open change that was proved in this folder, by any process. */
  'work/latest': Method<InFolder, Change | null>
  /** Whether the folder's work, as it is on disk, is still exactly what that change proved. */
  'work/matches': Method<InFolder & ById, boolean>

  /** These three answer once the run has begun. */
  'run/review': Method<InFolder & { scope?: 'all' | 'uncommitted' }, Run>
  'run/task': Method<
    InFolder & {
      request: string
      context?: { path: string; startLine?: number; endLine?: number }[]
      /** An outside agent's id, or its command. Only the built-in agent makes a plan. */
      agent?: string
      confirmPlan?: boolean
    },
    Run
  >
  'finding/fix': Method<InFolder & ById & { agent?: string }, Run>
  'run/show': Method<ById, Run>
  'run/latest': Method<InFolder & { kind?: Run['kind'] }, Run | null>
  /** Answers when it has ended. Cancelling this request leaves the run going. */
  'run/wait': Method<ById, Run>
  'run/activity': Method<ById, Activity[]>
  'run/confirmPlan': Method<ById, null>
  /** Without an option, the request is turned down. */
  'run/answer': Method<ById & { questionId: string; optionId?: string }, null>
  'run/steer': Method<ById & { text: string }, null>
  'run/report': Method<ById, { markdown: string }>

  'job/list': Method<InFolder, Job[]>
  /** Answers once it has stopped. What it had proved is kept. */
  'job/cancel': Method<ById, null>

  /** The latest review's findings, on the lines where they are now, without the fixed and the dismissed. */
  'finding/list': Method<InFolder, Finding[]>
  'finding/dismiss': Method<InFolder & ById & { reason: string }, null>

  /** Newest first: all that are open, and the latest of the rest. */
  'change/list': Method<InFolder, Change[]>
  /** Those of any project that this actor could approve now. */
  'change/awaiting': Method<Nothing, Change[]>
  'change/show': Method<ById, Change>
  'change/files': Method<ById & { revision?: number }, FileSides[]>
  'change/marks': Method<ById, FileMarks[]>
  'change/report': Method<ById, { markdown: string }>
  'change/approve': Method<Revision & { comment?: string }, Change>
  'change/reject': Method<Revision & { comment?: string }, Change>
  /** Hands the comment to the agent where one can take it. If none can, `note` says why. */
  'change/requestChanges': Method<
    Revision & { comment?: string },
    { change: Change; run: Run | null; note: string | null }
  >
  'change/skip': Method<Revision, Change>
  /** Tells the agent what to do differently. It answers with a new revision. */
  'change/reply': Method<Revision & { text: string }, Run>
  /** What "Apply all" would apply, and in `notes` what it would leave and what to know first. Nothing is written. */
  'change/ready': Method<InFolder, Outcome>
  /** All or nothing. Like an undo, it is refused if it would write a file that is `unsaved`. */
  'change/apply': Method<InFolder & Unsaved & { changes: Revision[] }, Outcome>
  /** Also undoes the changes that were applied with it. */
  'change/undo': Method<ById & Unsaved, Outcome>
}

/** From the host, about the work of every process that shares the store. */
export interface Notifications {
  /** A change, a finding, the actor, incident mode or the connection may be different now. Read again what is shown. */
  changed: Nothing
  /** A job has begun, moved on or ended. These are all that the folder has now. */
  jobs: InFolder & { jobs: Job[] }
  run: Run
  activity: InFolder & { runId: string; activity: Activity }
  /** What this host's checks and commands print, without escape sequences. */
  output: InFolder & { text: string }
  /** Something to tell the user, such as what was put right after a crash. */
  message: { text: string }
}
