import { type Confinement, type Rule, shallowFirst } from './access.ts'

function mount({ path, access, source = path }: Rule): string[] {
  if (access === 'hidden') return ['--tmpfs', path]
  return [access === 'write' ? '--bind' : '--ro-bind-try', source, path]
}

export function bubblewrapArgv({ rules, cwd, allowNetwork }: Confinement): string[] {
  return [
    'bwrap',
    // With its own process namespace, everything that the check started ends when the check does.
    '--unshare-all',
    '--die-with-parent',
    ...(allowNetwork ? ['--share-net'] : []),
    // Root would otherwise keep the power to undo the mounts.
    ...['--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...shallowFirst(rules).flatMap(mount),
    ...['--chdir', cwd, '--'],
  ]
}
