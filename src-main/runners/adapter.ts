// The contract between Countersign and one test runner. docs/add-a-runner.md walks through it.
import type { CheckSettings, Framework, SandboxKind, TestResult } from '../core/check.ts'
import type { CoverageReading, CoverageRequest } from '../core/coverage.ts'
import type { Environment, Toolchain } from '../sandbox/environment.ts'
import type { Launch, ToolSetup } from '../sandbox/launch.ts'
import type { Reading } from './reading.ts'

export type Commands = CheckSettings['commands']

/**
 * All that is known about one runner. What it leaves out, it can't do. Time limits, the sandbox, set-up and
 * tear-down wrap it from outside. Folders are absolute; files are relative to the project, with forward slashes.
 */
export interface RunnerAdapter {
  /** The `framework` of its results. */
  id: Framework
  /** Matches a shell command that calls the runner. `program` in shell.ts builds one. */
  calledBy?: RegExp
  /** The package that tests load when they are run as plain programs. */
  library?: string
  /** The source files, tests included, of the language that it tests. Runners of one language share the object. */
  sources?: RegExp
  /** Names of the files that mark the top of a project or of one of its modules. */
  manifests?: string[]
  /** A run in one folder leaves out the modules below it, so each is a suite of its own. */
  modulesRunApart?: boolean
  /** Its exit code when it finds no test, if that is not 0. */
  noTestsExitCode?: number
  /** The least that it can be asked to run. Asked for less, it runs more. */
  selects: 'cases' | 'files' | 'nothing'
  /** Its reports are written among the project's files, so it can't run on the real folder. */
  reportsInProject?: boolean
  /** What it reports as one file runs apart from the others, so a stub left there can't reach them. */
  isolatesFiles?: boolean
  /** It is instrumented through the environment, so it listens even when the command is not seen to call it. */
  alwaysListens?: boolean
  /** It reads what any program may print, so it is believed only when no runner that writes a report was expected. */
  readsAnyOutput?: boolean

  /** The checks of the project in `folder`, to be run from there, or null if it is not this runner's. Runs no code. */
  detect?(folder: string, root: string): Promise<Commands | null>
  /** The linters and type checkers that the project there has set up and installed, beyond those checks. */
  linters?(search: LinterSearch): Promise<Linter[]>
  /** The command that installs the dependencies of the project in `folder`, or null if it declares none. */
  install?(folder: string): Promise<string | null>
  /** Lets a change that alters the dependencies be proved with the new ones. */
  dependencies?: Dependencies

  /** Globs of the files that are tests by their name or place, beyond those that test-files.ts knows. */
  testFiles?: string[]
  /** Globs of the files that are not tests, although a folder above them has a name like `test` or `spec`. */
  sourceFiles?: string[]
  /** Globs of the files that only configure the runner. */
  configFiles?: string[]
  /** For files that are also about something else, by glob: the parts that are tests or test settings. */
  testParts?: Record<string, (text: string) => string>
  /** Whether this test is written inside the source that it tests, as a doc test is. */
  isInSource?(test: TestResult): boolean
  traces?: Traces
  /** Repair's warm harness can stand in for it. */
  harness?: Harness
  /** A module under resources/runners that keeps it loaded from one mutant to the next. See node/resident.mjs there. */
  resident?: string
  /** The source of a test that waits for the promise that `call` gives, where a file with no test would be ended. */
  waitingTest?(call: string, isModule: boolean): string
  /** How the language's files reach each other, where their imports alone don't tell. */
  linker?(project: ProjectFiles): Promise<(file: string) => Links>
  /** The `file` that results give for the tests in this file, when that is not the file itself. */
  reportedAs?(file: string): string

  /** What it builds into. A workspace makes these for itself, and keeps them between checks. */
  buildFolders?: BuildFolder[]
  /** What every check needs in order to find the runner's tools. */
  toolchain?: Toolchain
  /** Called once for every project, whatever its language: what its checks must see, and their variables. */
  prepare?(project: ProjectFacts): Promise<ToolSetup>

  /** Sets one run up to report every test, to go on after a failure, and to keep to the selection. */
  instrument?(run: TestRun): Promise<Instrumentation>
  /** Measures which changed lines that run reaches. */
  coverage?: Coverage
  /** How many tests a line of the output shows to have ended. It only feeds the progress display. */
  finishedIn?(line: string): number
  /** The dependencies that the project declares and that this failure shows are not installed. */
  missing?(failure: Failure, root: string): Promise<string[]>
}

export interface Linter {
  kind: 'lint' | 'typecheck'
  command: string
}

export interface LinterSearch {
  folder: string
  root: string
  /** What `detect` gave for this folder. */
  commands: Commands
  /** All that the folder's checks already run, with package scripts spelled out. */
  called: string
  /** The text of the project's CI, hooks and task files. */
  usage: string
}

export interface Dependencies {
  /** Matches the files that may declare them. */
  files: RegExp
  /** What `install` needs in the sandbox. Paths are absolute, or relative to the user's home. */
  registry: {
    /** Matches the user's variables that it inherits. */
    variables: RegExp
    /** The user's settings files, which it may read. */
    settings: string[]
    /** The shared folders that it may download to, from which checks read. */
    downloads?(): Promise<string[]>
    /** The project's own code runs while it downloads, and so could tamper with those folders. */
    downloadRunsBuildCode?: boolean
    /** `cache` is a folder of the project's own. */
    env?(cache: string): Environment
  }
  /** For a tool that installs into the project. Without it, the tool takes what each tree declares from its cache. */
  inProject?: {
    /** All that decides what is installed, and nothing else. */
    declared(folder: string): Promise<string>
    /** The absolute paths that an install fills. */
    paths(folder: string): Promise<string[]>
    /** Whether the install in `installedIn` is just what `folder` declares. */
    isInstalled?(folder: string, installedIn: string): Promise<boolean>
    /** What must come before `install` once those paths are empty. It is asked while they are not. */
    create?(folder: string): Promise<{ command: string | null; env: Environment }>
    /** Why the project in `folder` can't be installed alone, or null. */
    whyNot?(folder: string): Promise<string | null>
  }
}

/** What gives away code that notices the runner or tampers with it. Each is the source of a regular expression. */
export interface Traces {
  /** Its name, as it would stand in a command line or a stack. */
  names?: string
  modules?: string
  globals?: string
  variables?: string
  /** Code that changes what is reported, that ends the run early, and that leaves tests out. */
  patchesResults?: string
  exits?: string
  focuses?: string
}

export interface Harness {
  /** Its settings files, as the command-line words that they stand for. `read` gives "" for a missing file. */
  settings?(read: (path: string) => Promise<string>): Promise<string[]>
  /** Where it looks for tests when none are named. */
  defaultFolder?: string
  /** It loads all files into one process, so one without tests sets things up for the others. */
  sharesSetUp?: boolean
}

export interface BuildFolder {
  name: string
  /** It is in each folder that has a file of this name. */
  beside: RegExp
  /** An entry in it that tells it from a folder of sources, where no ignore file names it. */
  mark: string
}

export interface ProjectFiles {
  root: string
  files: string[]
}

export interface Links {
  /** The names under which `importsOf` would list this file, besides its path. */
  names: string[]
  /** The names that it uses with no import, such as its own package. */
  uses?: string[]
}

export interface ProjectFacts {
  /** The user's folder. Checks run in a copy, which `ToolSetup.env` is given. */
  root: string
  sandbox: SandboxKind
  /** The checks can't reach the network. */
  offline: boolean
  /** For build caches: writable, kept between checks, and this project's own. */
  cacheFolder: string
  /** What a check inherits, with the user's PATH. */
  env: Environment
  /** The test command is seen to call this runner. */
  called: boolean
}

/** Runners are told which files to leave out, so a selection never adds to what the project's command runs. */
export interface Selection {
  /** Test files, helpers among them. */
  wanted: string[]
  skipped: string[]
  /** Of the wanted files, only these tests need to run. null: all of them. */
  cases: TestResult[] | null
  /** The run may stop at the first failure. */
  bail?: boolean
  /** What the tests print is wanted, from those that pass too, and little else. */
  showOutput?: boolean
}

export interface TestRun {
  /** `cwd` is the top of the workspace. */
  launch: Pick<Launch, 'cwd' | 'env'>
  /** An empty folder of the adapter's own, which the check can write to. */
  reports: string
  /** null: everything. */
  selection: Selection | null
  /** The command is seen to call this runner. */
  called: boolean
  /** The folders that the command runs in, "." first. */
  folders: string[]
  /** The workspace's files. */
  list: () => Promise<string[]>
}

/** Instruments a shell command. `tail` is more words for its last step. */
export type Rewrite = (command: string, tail?: string) => string

export interface Instrumentation {
  /**
   * Rewrites the test command, and each package script behind it. Either may call other runners too. Makefiles and
   * other programs are reached only by `env` and `path`.
   */
  command?(command: string): string
  /** For a tool that runs scripts: puts them through `rewrite`, and gives the test command that goes with that. */
  scripts?(command: string, rewrite: Rewrite): Promise<string>
  /** `NODE_OPTIONS` is appended to. */
  env?: Environment
  /** Folders that go first on PATH. */
  path?: string[]
  /** Takes each line of the output. It may give the text to show in the line's place, which may be empty. */
  line?(text: string): string | void
  /** `line` replaces lines, so output is shown only in whole lines. */
  replacesLines?: boolean
  /** How many tests have reported so far, where that is read from files. */
  finished?(): Promise<number>
  /** Once the command has ended. Empty when the runner never reported. */
  read(): Promise<Reading[]>
}

export interface Coverage {
  /** Whether it can measure this file. Of two runners that can, the one that the command calls does. */
  measures(path: string): boolean
  start(run: CoverageRun): Promise<Measuring>
}

export interface CoverageRun extends CoverageRequest, Pick<TestRun, 'list' | 'folders'> {
  /** Its variables are those that `instrument` has left. */
  launch: TestRun['launch']
  /** The paths at which the check may see the workspace. */
  roots: string[]
  /** An empty folder of its own, which the check can write to. */
  folder: string
  /** The project's own, which outlives the check. */
  cacheFolder: string
  /** Runs a shell command in the check's sandbox, unseen, and tells whether it succeeded. */
  execute: (command: string) => Promise<boolean>
  signal: AbortSignal
}

/** It must change no test's result, and none of the project's own coverage. */
export interface Measuring extends Pick<Instrumentation, 'command' | 'env' | 'line'> {
  /** Once the command has ended. It has an entry for every target. */
  read(): Promise<CoverageReading>
}

export interface Failure {
  /** What the command printed. */
  output: string
  /** The output, and the messages of load errors and failed tests. */
  text: string
}
