import pLimit, { type LimitFunction } from 'p-limit'
import { type RunJob, Worker, type WorkerKind, workerUrl } from './worker.ts'

const IDLE_MS = { thread: 20_000, process: 60_000 }

/** Shared by all modules, since starting a worker costs more than most jobs. */
const idle = { thread: new Map<Worker, NodeJS.Timeout>(), process: new Map<Worker, NodeJS.Timeout>() }

function take(kind: WorkerKind): Worker {
  for (const [worker, timer] of [...idle[kind]].toReversed()) {
    clearTimeout(timer)
    idle[kind].delete(worker)
    if (!worker.stopped) return worker
  }
  return new Worker(kind)
}

function giveBack(kind: WorkerKind, worker: Worker): void {
  const retire = () => idle[kind].delete(worker) && worker.stop()
  idle[kind].set(worker, setTimeout(retire, IDLE_MS[kind]).unref())
}

export interface HeldWorker<Jobs> {
  run: RunJob<Jobs>
  readonly stopped: boolean
  release(): Promise<void>
}

/** The functions that `NAME.worker.ts`, beside the module at `moduleUrl`, exports, run off the main thread. */
export function workerJobs<Jobs>(moduleUrl: string, name: string, kind: WorkerKind = 'thread') {
  const url = workerUrl(moduleUrl, name)

  function hold(worker: Worker, release: (inTurn: LimitFunction) => Promise<void>): HeldWorker<Jobs> {
    const [run, inTurn] = [worker.jobs<Jobs>(url), pLimit(1)]
    return {
      run: (...job) => inTurn(() => run(...job)),
      get stopped() {
        return worker.stopped
      },
      release: () => release(inTurn),
    }
  }

  /** A worker that no one else uses until it is released, for jobs that keep state. They run one at a time. */
  function borrow(): HeldWorker<Jobs> {
    const worker = take(kind)
    return hold(worker, (inTurn) => inTurn(giveBack, kind, worker))
  }

  /** Like `borrow`, but releasing ends the worker, which frees what its jobs kept. */
  function start(): HeldWorker<Jobs> {
    const worker = new Worker(kind)
    return hold(worker, () => worker.stop())
  }

  const run: RunJob<Jobs> = async (...job) => {
    const worker = take(kind)
    return worker
      .jobs<Jobs>(url)(...job)
      .finally(() => giveBack(kind, worker))
  }

  return { run, borrow, start }
}
