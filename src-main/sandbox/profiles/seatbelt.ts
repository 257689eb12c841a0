import { type Confinement, type Rule, shallowFirst } from './access.ts'

// In a profile the last matching rule wins.
const base = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm)',
  '(allow signal process-info* (target same-sandbox))',
  '(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|ptmx|tty.*|fd/[0-9]+|dtracehelper)$"))',
  // User names, temp folders and logging; not the keychain, the pasteboard or launchd.
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.system.logger") (global-name "com.apple.system.notification_center"))',
  '(allow system-socket)',
]

// macOS has one loopback for all, so a check's own servers can't be told from the host's.
const loopback = [
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
]

const network = [
  '(allow network-bind network-inbound (local ip))',
  '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))',
  '(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))',
]

function clause({ access }: Rule, index: number): string {
  const place = `(subpath (param "PATH_${index}"))`
  // Resolving a path needs the metadata of every folder above it.
  if (access === 'hidden') return `(deny file-read-data file-read-xattr file-write* ${place})`
  const read = `(allow file-read-data file-read-xattr ${place})`
  if (access === 'read') return `${read} (deny file-write* ${place})`
  return `${read} (allow file-write* network-bind network-inbound network-outbound ${place})`
}

/** Paths go in as parameters, so that no file name can change the profile. */
export function seatbeltArgv({ rules, allowNetwork, sealed }: Confinement): string[] {
  const ordered = shallowFirst(rules)
  const profile = [
    ...base,
    ...(sealed ? [] : loopback),
    ...(allowNetwork ? network : []),
    ...ordered.map(clause),
  ].join('\n')
  const parameters = ordered.flatMap(({ path }, index) => ['-D', `PATH_${index}=${path}`])
  return ['/usr/bin/sandbox-exec', '-p', profile, ...parameters, '--']
}
