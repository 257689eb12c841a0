import { cp, mkdir, mkdtemp, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import { appFile } from '../../platform/app-files.ts'
import { proposePatch } from '../changes/propose.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { openProject } from './open.ts'
import { setTrust } from './trust.ts'

export const openDemo = workstationUseCase({
  summary: 'Open a fresh copy of the demo project.',
  attempt: 'open the demo',
  needs: 'run',
  input: z.object({}),
  async handler(_input, context) {
    const demos = join(context.home, 'demos')
    await mkdir(demos, { recursive: true })
    const copy = join(await mkdtemp(join(demos, 'copy-')), 'buggy-app')
    await cp(appFile('demo/buggy-app'), copy, { recursive: true })
    // It ships with the app, so it is as trusted as the app itself.
    return setTrust(context, await openProject(context, copy), true)
  },
})

export const tour = workstationUseCase({
  summary: "Send the demo's sample patches through the gate.",
  attempt: "propose the demo's patches",
  needs: 'propose',
  input: z.object({ path: folderPath }),
  async handler({ path }, context) {
    const folder = appFile('demo/tour')
    const changes: Change[] = []
    for (const name of (await readdir(folder)).filter((file) => file.endsWith('.patch')).toSorted()) {
      changes.push(
        await proposePatch(
          { path, patch: await readFile(join(folder, name), 'utf8'), commands: [], verify: true },
          context,
        ),
      )
    }
    return changes
  },
})
