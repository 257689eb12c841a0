// Follows the Dockerfile's two stages without Docker, on this checkout's dependencies.
import { execFile } from 'node:child_process'
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs'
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

async function buildImage() {
  const context = stage(appFile(''), '.dockerignore', /^!(.+)/gm)
  const builder = appFile('node_modules/electron-vite/bin/electron-vite.js')
  await promisify(execFile)(process.execPath, [builder, 'build', '--logLevel=error'], { cwd: context })
  return stage(context, 'Dockerfile', /^COPY --from=build \/app\/(\S+)/gm)
}

/** A folder whose `electron` is a real program that asks for a library that no system has. */
function electronWithoutItsLibrary() {
  const program = readFileSync('/bin/true', 'latin1').replaceAll('libc.so.6', 'libq.so.6')
  const folder = tempFolder({ electron: Buffer.from(program, 'latin1') })
  chmodSync(join(folder, 'electron'), 0o755)
  return folder
}

test('the build context is enough to build, and the image is enough to run', async () => {
  const image = await buildImage()
  const countersign = (args: string[], env = {}) =>
    runCommand(
      args,
      { COUNTERSIGN_HOME: tempFolder(), ...env },
      { program: join(image, 'out/main/cli.js'), cwd: image },
    )

  const { code, stdout } = await countersign(['audit', 'verify', '--json'])
  expect({ code, printed: JSON.parse(stdout) }).toMatchObject({ code: 0, printed: { intact: true } })

  if (process.platform !== 'linux') return
  // The image is no checkout, so it names what the window lacks, and installs nothing.
  const opened = await countersign([], {
    DISPLAY: ':0',
    ELECTRON_OVERRIDE_DIST_PATH: electronWithoutItsLibrary(),
  })
  expect(opened).toMatchObject({ code: 1, stderr: expect.stringContaining('not installed: libq.so.6.') })
  const empty = await countersign([], { DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: tempFolder() })
  expect(empty).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no Electron in that folder'),
  })
})
