const KB = 1024
export const MB = 1024 * KB

/** Stated in docs/limits.md. */
export const limits = {
  fileBytes: 20 * MB,
  /** Larger files are read in ranges. */
  wholeReadBytes: 200 * KB,
  patchBytes: 20 * MB,
  filesInChange: 2000,
  commandsInChange: 50,
  /** The start and the end of a check's output that are kept as evidence. */
  keptOutputBytes: 256 * KB,
  /** A check that prints more than this is stopped. */
  outputBytes: 512 * MB,
  /** For a command that the built-in agent runs. */
  commandOutputBytes: 10 * MB,
  commandSeconds: 60,
  mostCommandSeconds: 600,
  /** What one check may use, unless its project's settings say otherwise. */
  checkShareOfMemory: 0.75,
  checkProcesses: 2048,
  checkDiskBytes: 50 * 1024 * MB,
  /** How long an apply's backups are kept. */
  undoDays: 30,
  policyBytes: 1 * MB,
} as const

export const inMegabytes = (bytes: number): string => `${bytes / MB} MB`
