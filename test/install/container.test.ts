// Follows the Dockerfile's two stages without Docker, on this checkout's dependencies.
import { execFile } from 'node:child_process'
import { cpSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { appFile } from '../../src-main/platform/app-files.ts'
import { tempFolder } from '../support/folders.ts'
import { runCommand } from '../support/processes.ts'

/** A folder with the paths of `source` that `pattern` captures in one of the container's files. */
function stage(source: string, file: string, pattern: RegExp): string {
  const folder = tempFolder()
  for (const [, path = ''] of readFileSync(appFile(file), 'utf8').matchAll(pattern)) {
    if (path !== 'node_modules') cpSync(join(source, path), join(folder, path), { recursive: true })
  }
  symlinkSync(appFile('node_modules'), join(folder, 'node_modules'), 'junction')
  return folder
}

test('the build context is enough to build, and the image is enough to run', async () => {
  const context = stage(appFile(''), '.dockerignore', /^!(.+)/gm)
  const builder = appFile('node_modules/electron-vite/bin/electron-vite.js')
  await promisify(execFile)(process.execPath, [builder, 'build', '--logLevel=error'], { cwd: context })

  const image = stage(context, 'Dockerfile', /^COPY --from=build \/app\/(\S+)/gm)
  const { code, stdout } = await runCommand(
    ['audit', 'verify', '--json'],
    { COUNTERSIGN_HOME: tempFolder() },
    { program: join(image, 'out/main/cli.js'), cwd: image },
  )
  expect({ code, printed: JSON.parse(stdout) }).toMatchObject({ code: 0, printed: { intact: true } })
})
