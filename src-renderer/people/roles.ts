export const personRoles = ['viewer', 'developer', 'lead', 'admin'] as const
export type PersonRole = (typeof personRoles)[number]

export const abilities: Record<PersonRole, string> = {
  viewer: 'Reads and exports.',
  developer: 'Also starts runs, proposes, approves, applies and undoes.',
  lead: 'Also rejects, requests changes, edits the policy and switches incident mode.',
  admin: 'Also manages people, tokens and model settings, and resets the store.',
}
