import type { RequestInput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'

type Work = RequestInput<'desktop.setUnfinished'>['work'][number]

const work = new Set<Work>()

/** Tells the main process what quitting would lose, so that it asks first. */
export function setUnfinished(kind: Work, unfinished: boolean): void {
  if (work.has(kind) === unfinished) return
  if (unfinished) work.add(kind)
  else work.delete(kind)
  void call('desktop.setUnfinished', { work: [...work] })
}
