import { takeSnapshot } from '../../src-main/store/audit/snapshot.ts'
import { usualSigners, verifyLog } from '../../src-main/store/audit/verify.ts'

export const verified = async (store, trusted = usualSigners(store)) =>
  verifyLog(store, await takeSnapshot(store), trusted)
