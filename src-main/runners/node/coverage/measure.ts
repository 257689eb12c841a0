import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isJavaScript } from '../../../languages/javascript/syntax-tree.ts'
import { pathInside } from '../../../platform/files.ts'
import { workerJobs } from '../../../platform/worker-pool.ts'
import { requireOption } from '../../../sandbox/environment.ts'
import type { Coverage } from '../../adapter.ts'
import { runnerFile } from '../../files.ts'
import type * as Jobs from './v8-coverage.worker.ts'

const jobs = workerJobs<typeof Jobs>(import.meta.url, 'v8-coverage', 'process')

const buildFolder = /(^|\/)(dist|build|out)\//

export const nodeCoverage: Coverage = {
  measures: isJavaScript,

  async start({ folder, roots, targets, everyTest, list, signal }) {
    await writeFile(
      join(folder, 'job.json'),
      JSON.stringify({ roots, everyTest, paths: targets.map(({ path }) => path) }),
    )
    const preload = requireOption(runnerFile('coverage/preload.cjs'))
    return {
      env: {
        NODE_OPTIONS: preload,
        COUNTERSIGN_COVERAGE: folder,
        COUNTERSIGN_COVERAGE_PRELOAD: preload,
      },
      async read() {
        const { files, spans, unmapped } = await jobs.run('readCoverage', [folder, roots, targets], signal)
        const unseen = targets.filter(({ path }) => !spans.some(({ ran }) => ran[path]))
        if (unseen.length === 0) return { files, spans }
        const listed = new Set(await list())
        const built = unmapped
          .flatMap((file) => roots.map((root) => pathInside(root, file)).find(Boolean) ?? [])
          .find((file) => !file.startsWith('.') && (!listed.has(file) || buildFolder.test(file)))
        for (const { path } of built ? unseen : [])
          files[path]!.doubt ??= `The tests load ${built}, which is built without a source map.`
        return { files, spans }
      },
    }
  },
}
