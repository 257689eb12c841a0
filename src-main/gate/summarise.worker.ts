import { parentPort, workerData } from 'node:worker_threads'
import type { FileEdit } from '../core/revision.ts'
import { summariseWithHunks } from './summarise.ts'

parentPort?.postMessage(summariseWithHunks(workerData as FileEdit[]))
