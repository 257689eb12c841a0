export const auditUseCases = {
  'audit.list': async () => (await import('./list.ts')).listEvents,
  'audit.facets': async () => (await import('./list.ts')).listFacets,
  'audit.archives': async () => (await import('./archives.ts')).showArchives,
  'audit.status': async () => (await import('./verify.ts')).chainStatus,
  'audit.verify': async () => (await import('./verify.ts')).verifyStore,
  'audit.record': async () => (await import('./record.ts')).recordEvent,
  'audit.acceptLoss': async () => (await import('./accept-loss.ts')).goOnAfterLoss,
  'overview.show': async () => (await import('./overview.ts')).showOverview,
}
