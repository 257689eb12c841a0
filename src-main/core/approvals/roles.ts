import type { Actor, Permission, Role } from '../actor.ts'

const viewer: Permission[] = ['read_own', 'read', 'export']
const developer: Permission[] = [...viewer, 'run', 'propose', 'reveal', 'approve', 'apply', 'undo']
const lead: Permission[] = [...developer, 'reject', 'edit_policy', 'switch_incident']

const granted: Record<Role, Permission[]> = {
  viewer,
  developer,
  lead,
  admin: [...lead, 'administer'],
  agent: ['read_own', 'propose'],
}

export const permissions: readonly Permission[] = granted.admin

export const roleLabels: Record<Role, string> = {
  viewer: 'Viewer',
  developer: 'Developer',
  lead: 'Lead reviewer',
  admin: 'Admin',
  agent: 'Agent',
}

const deeds: Record<Permission, string> = {
  read_own: 'read its own changes',
  read: 'read anything but its own changes',
  export: 'export',
  run: 'start runs',
  propose: 'propose changes',
  reveal: 'see secrets',
  approve: 'approve',
  apply: 'apply changes',
  undo: 'undo changes',
  reject: 'reject or request changes',
  edit_policy: 'edit the policy',
  switch_incident: 'switch incident mode',
  administer: 'manage actors, tokens, model settings or the store',
}

export const may = (role: Role, permission: Permission): boolean => granted[role].includes(permission)

export function whyNot({ role }: Pick<Actor, 'role'>, permission: Permission): string | null {
  if (may(role, permission)) return null
  const least = (['viewer', 'developer', 'lead'] as const).find((other) => may(other, permission))
  const who = least ? `a ${roleLabels[least]} or above` : 'an Admin'
  return `The ${roleLabels[role]} role may not ${deeds[permission]}. Ask ${who}.`
}
