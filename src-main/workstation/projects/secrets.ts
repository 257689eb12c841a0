import { textOf } from '../../core/bytes.ts'
import type { CheckSettings } from '../../core/check.ts'
import { envFilesOf } from '../../project/env-files.ts'
import { readProjectFile } from '../../project/files.ts'
import { listUnsorted } from '../../project/list.ts'
import { ripgrep } from '../../project/ripgrep.ts'
import { type LearningMasker, newMasker } from '../../secrets/masking.ts'
import { topOf } from '../../workspace/top.ts'

/** Shows a masker these files, so that it knows their secrets wherever else they appear. */
export async function learnSecrets(
  masker: LearningMasker,
  root: string,
  paths: Iterable<string>,
): Promise<void> {
  for (const path of new Set(paths)) {
    // A file that can't be read, such as a link out of the project, is not in the workspace either.
    const bytes = await readProjectFile(root, path).catch(() => null)
    if (bytes) await masker.learn(path, textOf(bytes))
  }
}

/** A password that also names one of the project's files or variables would mask them, and so give itself away. */
async function spareNames(masker: LearningMasker, root: string): Promise<void> {
  const names = masker.names()
  const paths = names.length > 0 ? (await listUnsorted(root)).join('\n') : ''
  for (const name of names) {
    const declared = String.raw`\b(const|let|var|function|class|def|func|fn|import|self\.|this\.)\s*${name}\b`
    let isName = paths.includes(name)
    const onRecords = () => !(isName = true)
    if (!isName)
      await ripgrep(['--files-with-matches', declared, '.'], { cwd: root, separator: '\n', onRecords })
    if (isName) masker.takeAsName(name)
  }
}

/** A masker that knows the project's env files, the variables passed to its checks, and these keys. */
export async function projectMasker(
  home: string,
  root: string,
  settings: CheckSettings,
  keys: string[] = [],
): Promise<LearningMasker> {
  const masker = await newMasker(home, keys)
  const passed = settings.envVariables.map((name) => `${name}=${JSON.stringify(process.env[name] ?? '')}`)
  await masker.learn('.env', passed.join('\n'))
  await learnSecrets(masker, root, [...(await envFilesOf(root)), ...settings.envFiles])
  // A package's tests may load the env file at the top of its monorepo, which the workspace holds too.
  const top = await topOf(root)
  if (top !== root) await learnSecrets(masker, top, await envFilesOf(top))
  await spareNames(masker, root)
  return masker
}
