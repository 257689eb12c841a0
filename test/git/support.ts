import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { verifySignatures } from '../../src-main/workstation/commits/verify-signatures.ts'
import { writeFiles } from '../support/folders.ts'
import { git, openTestService, repository } from '../support/service.ts'

export const numbered = Array.from({ length: 30 }, (_, index) => `line ${index + 1}.\n`).join('')

export function writeHook(root: string, path: string, script: string) {
  writeFiles(root, { [path]: `#!/bin/sh\n${script}\n` })
  chmodSync(join(root, path), 0o755)
}

/** A repository on the branch `topic`. It has no checks, so a proof takes no time and needs an approval. */
export async function onTopic(files = {}, opened?) {
  const service = opened ?? (await openTestService())
  const top = repository({ 'a.txt': numbered, 'b.txt': 'b\n', ...files })
  const settings = {
    'user.name': 'Ann Author',
    'user.email': 'ann@example.invalid',
    'commit.gpgSign': 'false',
  }
  for (const setting of Object.entries(settings)) git(top, 'config', ...setting)
  git(top, 'switch', '-qc', 'topic')
  const { id: projectId, path } = await service.call('project.trust', {
    path: top,
    trusted: true,
  })
  const read = (file: string) => readFileSync(join(top, file), 'utf8')
  const approve = async (change) =>
    change.status === 'pending'
      ? service.as('lead')('change.approve', { id: change.id, digest: change.digest })
      : change
  const approved = async (source = 'branch', since?: string) =>
    approve(await service.call('work.prove', { projectId, path, source, since }))
  const commitOf = ({ id }, message?: string) => service.call('change.commit', { id, message })
  return {
    ...service,
    top,
    path,
    projectId,
    read,
    approve,
    approved,
    commitOf,
    swap: (from: string, to: string, file = 'a.txt') =>
      writeFiles(top, { [file]: read(file).replace(from, to) }),
    signWork: async (source = 'branch') => commitOf(await approved(source)),
    verify: ({ signer }, range = 'main..HEAD', folder = top) =>
      verifySignatures({ path: folder, range, signer }),
  }
}
