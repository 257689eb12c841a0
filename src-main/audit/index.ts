import { download } from '../workstation/audit-files/download.ts'
import { exportToFile } from '../workstation/audit-files/export-file.ts'
import { verifyFile } from '../workstation/audit-files/verify-file.ts'
import { listEvents, listFacets } from './list.ts'
import { showOverview } from './overview.ts'
import { recordEvent } from './record.ts'
import { resetStore } from './reset.ts'
import { chainStatus, verifyStore } from './verify.ts'

export const auditUseCases = {
  'audit.list': listEvents,
  'audit.facets': listFacets,
  'audit.status': chainStatus,
  'audit.verify': verifyStore,
  'audit.record': recordEvent,
  'overview.show': showOverview,
}

/** These touch this computer's files, or give more than JSON, so they have no generic route. */
export const auditFileUseCases = {
  'audit.download': download,
  'audit.export': exportToFile,
  'audit.verifyFile': verifyFile,
  'store.reset': resetStore,
}
