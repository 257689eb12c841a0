// What the agent and the fixers are handed, so that no middle folder imports another.
import type { Readable, Writable } from 'node:stream'
import type { CheckKind, CheckResult, Framework, LoadError, TestResult } from './check.ts'
import type { CoverageReading, CoverageRequest } from './coverage.ts'
import type { Behaviour, SetAside, Survivor, Verdict } from './evidence.ts'
import type { Plan } from './model.ts'
import type { FileEdit } from './revision.ts'
import type { Activity, Progress } from './run.ts'

export interface SearchHit {
  path: string
  line: number
  text: string
}

export interface RefusedEdit {
  path: string
  reason: string
}

/** The project's commits, read from its real repository. Without one, each call is a Refusal. */
export interface History {
  /** A line for each of the latest commits, or of those that changed `path`. */
  log(path?: string): Promise<string[]>
  /** For each line of `content`, the commit that last changed it, as a line of the log. null: none has. */
  blame(path: string, content: Uint8Array): Promise<(string | null)[]>
  /** A commit's description, and the project's files that it changed. */
  show(commit: string): Promise<{ description: string; files: CommittedFile[] }>
}

export interface CommittedFile {
  path: string
  read: () => Promise<Pick<FileEdit, 'base' | 'next'>>
}

/** Paths are relative. One that leads out of the project, into `.git` or into dependencies is a Refusal. */
export interface Workspace {
  readonly root: string
  readonly projectRoot: string
  /** All that was copied: `root`, or the repository that the project is part of. */
  readonly top: string
  /** For git in a check: the folders that it borrows objects from, and a file with the user's identity. */
  readonly git: { objects: readonly string[]; config: string }
  /** Folders such as `node_modules` whose contents are linked, not copied. Some may lie above `root`. */
  readonly linkedFolders: readonly string[]
  /** Where the project's own links lead, when that is outside it. */
  readonly outsideTargets: readonly string[]
  readonly history: History
  /** The files that git tracks or that no ignore file excludes. */
  list(): Promise<string[]>
  /** The path with `..`, links and letter case resolved: the file that a write would really change. */
  resolve(path: string): Promise<string>
  read(path: string): Promise<Uint8Array | null>
  /** null deletes the file. */
  write(path: string, bytes: Uint8Array | null): Promise<void>
  search(pattern: string, options: { regex?: boolean; glob?: string; limit: number }): Promise<SearchHit[]>
  /**
   * Takes what any program created, changed or deleted on disk into `edits()`, leaving out ignored files and
   * caches. A file that no change could hold, or that `guard` answers with a Refusal, is put back and returned.
   */
  capture(guard?: (edit: FileEdit) => Promise<void>): Promise<RefusedEdit[]>
  /** What `write`, `capture` and `setEdits` changed, against the project as it was last synced. */
  edits(): Promise<FileEdit[]>
  /** Makes it the synced project plus exactly these edits, and drops whatever a check wrote. */
  setEdits(edits: readonly FileEdit[]): Promise<void>
  /** The same for the same bytes, whether they came from edits or from the project. */
  treeHash(): Promise<string>
}

export interface CheckOptions {
  signal: AbortSignal
  /**
   * Run only these test files, the tests related to these source files, and these cases, where the runner can.
   * More may run. Cases run apart from their neighbours only when both lists of files are empty.
   * With `bail`, fewer may run: the runner stops at the first failure, if it can.
   */
  only?: { testFiles: string[]; changedFiles: string[]; cases?: TestResult[]; bail?: boolean }
  /** For a test check: measures these lines too, and hands over what it saw before the result comes. */
  coverage?: CoverageRequest & { onRead: (reading: CoverageReading) => void }
  /** Called once the check's turn has come. */
  onStart?: () => void
  /** Called every second with the number of tests that have ended, where the runner tells. */
  onFinished?: (count: number) => void
  /** Called whenever the check is seen to have started another process. */
  onNewProcess?: () => void
  timeLimitMs?: number
  /** Added to the check's environment. `NODE_OPTIONS` is appended to. */
  env?: Record<string, string>
  /** More folders that the check may write to. */
  writable?: string[]
  /** Runs on the real folder, shown so that it can't be changed. The workspace must hold no edits. */
  inFolder?: boolean
  /**
   * An author wants to see what the tests in `only` print. The build runs first, a selection that finds nothing
   * is not widened, and credential files and git's history are hidden.
   */
  debugging?: boolean
  /** For made-up inputs: no network, port or service, and no write that lasts outside `writable`. Needs a sandbox. */
  sealed?: boolean
  /** Raw terminal output, as it comes. */
  onOutput?: (data: string) => void
}

/** A program in the same sandbox as the checks, on pipes. */
export interface SandboxedProcess {
  stdin: Writable
  stdout: Readable
  stderr: Readable
  exited: Promise<number | null>
  /** Ends its whole process tree. */
  kill(): void
}

export interface CommandResult {
  /** null when it was stopped. */
  exitCode: number | null
  /** Why it was stopped. */
  problem: string | null
  /** Not masked. Of a long one, the start and the end. */
  output: string
}

/** A changed file whose tests gave no result. */
export interface NotRun {
  path: string
  reason: string
}

export type Denial = Pick<SetAside, 'cause' | 'detail'>

export interface CheckRunner {
  /** The checks that the project has. */
  readonly kinds: readonly CheckKind[]
  /** `script` is the command with package scripts expanded, such as `tape test/*.js` for `npm test`. */
  readonly test: { command: string; script: string; framework: Framework } | null
  /** Two checks must not run at once. */
  readonly serial: boolean
  /** For work that runs tests through `start`: where checks are serial, it waits for those of every process. */
  inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T>
  run(kind: CheckKind, workspace: Workspace, options: CheckOptions): Promise<CheckResult>
  /** For each file, the test files that import it, however indirectly, named as a result's `file` names them. */
  testsReaching(workspace: Workspace, files: string[]): Promise<Map<string, string[]>>
  /** Those of `changedFiles` whose suite did not run in `result`. `workspace` holds the files that it ran on. */
  notRun(workspace: Workspace, result: CheckResult, changedFiles: string[]): Promise<NotRun[]>
  /** Whether `run` takes `sealed`. */
  readonly canSeal: boolean
  /** Whether `run` takes `inFolder`, which needs a sandbox. */
  readonly canRunInFolder: boolean
  /** What a failure says it lacked, if the user has it and checks don't. `workspace` holds the files that it ran on. */
  denialIn(workspace: Workspace, failure: LoadError): Promise<Denial | null>
  readonly sandboxed: boolean
  /** Where packages are installed outside the project, such as a module cache. */
  readonly dependencyFolders: readonly string[]
  /**
   * Runs an author's shell command to its end. It gets none of the network, ports and variables that the project's
   * settings give to checks, and a sandbox hides credential files and git's history from it.
   */
  command(
    command: string,
    workspace: Workspace,
    options: { signal: AbortSignal; timeLimitMs: number; stdin?: string | undefined },
  ): Promise<CommandResult>
  /** Runs a shell command with the workspace's own tools on PATH. */
  start(
    command: string,
    workspace: Workspace,
    options: Pick<CheckOptions, 'signal' | 'env' | 'writable'>,
  ): Promise<SandboxedProcess>
}

export interface Masker {
  /** Replaces each secret with a marker, the same one each time, and keeps every line in its place. */
  mask: (text: string, path?: string) => Promise<string>
  /** Puts the real values back. A marker that stands for nothing, or a damaged one, is a Refusal. */
  restore(text: string): string
}

/** The open edits under test, against the workspace as it was when a change was last kept. */
export interface Trial {
  verdict: Verdict
  /** null when the project has no test that can run. */
  tests: CheckResult | null
  /** Lint, typecheck and build, where they ran. */
  others: CheckResult[]
}

export interface Draft {
  title: string
  reason: string
  /** The author gave no title or reason, and these stand in for them. */
  undescribed?: boolean
  commands?: string[]
  /** The findings that it fixes. */
  findingIds?: string[]
  modelRisk?: Plan['risk']
  /** The model that wrote it, when that is not the run's first. */
  authorName?: string
}

/** Where an author works: it edits the workspace, tries its edits, and keeps them as a change or drops them. */
export interface EditSession {
  readonly workspace: Workspace
  readonly checks: CheckRunner
  readonly signal: AbortSignal
  /** The test results with every kept change and no open edit; null when no test can run. */
  currentTests(): CheckResult | null
  /** The edits made since the last `keep` or `discard`, on disk too. */
  openEdits(): Promise<FileEdit[]>
  /** Runs the checks, and with `mutants` those too. The same bytes are not run twice. */
  trial(options?: { mutants: boolean }): Promise<Trial>
  /** Whether a test that passes with the open edits fails once this mutant is put in. */
  catches(survivor: Survivor): Promise<boolean>
  /** On which inputs the open edits change what the code does. Differences are counted, and not shrunk. */
  behaviour(budgetMs: number): Promise<Behaviour>
  /** Proves the open edits and sends them to the gate, whatever the proof. They stay in the workspace. */
  keep(draft: Draft): Promise<{ changeId: string; trial: Trial }>
  discard(): Promise<void>
  /** Another workspace holding the kept changes, for work in parallel. It is released when the run ends. */
  fork(): Promise<Workspace>
  note(activity: Omit<Activity, 'at'>): void
  progress(progress: Progress): void
}

/** A line that failing tests point at. `score` is from 0 to 1. */
export interface Suspect {
  path: string
  line: number
  score: number
}

/** Remembers what is expensive to work out, across runs. Any entry may vanish. */
export interface Cache {
  get(key: string): Promise<string | null>
  set(key: string, value: string): Promise<void>
}
