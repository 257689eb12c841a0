import { z } from 'zod'
import { cacheFolder } from '../../platform/home.ts'
import { scanProject } from '../../project/scan.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { lastTestMs } from '../proof-session.ts'
import { describeModel, endpointOf } from '../settings/current.ts'
import { loggedAgent, runMasker } from './agent.ts'
import { scopeSchema } from './inputs.ts'

export const estimate = workstationUseCase({
  summary:
    'Say what a review would read, which files would go to which host, and at what cost. Nothing is sent.',
  attempt: 'estimate a review',
  needs: 'read',
  input: z.object({ path: folderPath, scope: scopeSchema }),
  async handler({ path, scope }, context) {
    const project = await openProject(context, path)
    const { signal } = context
    const { files } = await scanProject(project.path, {
      signal,
      scope,
      cacheFolder: cacheFolder(context.home),
      home: context.home,
    })
    const testMs = (await lastTestMs(context, project)) ?? null
    const endpoint = await endpointOf(context)
    if (!endpoint) return { filesScanned: files.length, testMs, model: null }
    const masker = await runMasker(context, project, endpoint)
    const agent = await loggedAgent(context, { endpoint, masker, signal, ids: { projectId: project.id } })
    return {
      filesScanned: files.length,
      testMs,
      model: { ...describeModel(endpoint), ...(await agent.estimateReview(files)) },
    }
  },
})
