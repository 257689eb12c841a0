import { z } from 'zod'
import { listArchives, openArchive } from '../store/archives.ts'
import { type Context, gateUseCase } from '../use-case/use-case.ts'

/** The context in which to read the named archive, or without a name the store's own log. */
export async function logOf(
  context: Context,
  archive: string | undefined,
): Promise<Context & AsyncDisposable> {
  const store = archive === undefined ? null : await openArchive(context.store, archive)
  return { ...context, store: store ?? context.store, [Symbol.asyncDispose]: async () => store?.close() }
}

export const showArchives = gateUseCase({
  summary: 'List the archives that resets have left, newest first.',
  attempt: 'list the archives',
  needs: 'read',
  input: z.object({}),
  handler: async (_input, { store }) => (await listArchives(store)).map(({ name, at }) => ({ name, at })),
})
