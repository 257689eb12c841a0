import { goOnAfterLoss } from './accept-loss.ts'
import { showArchives } from './archives.ts'
import { listEvents, listFacets } from './list.ts'
import { showOverview } from './overview.ts'
import { recordEvent } from './record.ts'
import { chainStatus, verifyStore } from './verify.ts'

export const auditUseCases = {
  'audit.list': listEvents,
  'audit.facets': listFacets,
  'audit.archives': showArchives,
  'audit.status': chainStatus,
  'audit.verify': verifyStore,
  'audit.record': recordEvent,
  'audit.acceptLoss': goOnAfterLoss,
  'overview.show': showOverview,
}
