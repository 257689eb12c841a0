export const personRoles = ['viewer', 'developer', 'lead', 'admin'] as const
export type PersonRole = (typeof personRoles)[number]

export const abilities: Record<PersonRole, string> = {
  viewer: 'Reads and exports.',
  developer: 'As a Viewer, and starts runs, proposes, approves, applies and undoes.',
  lead: 'As a Developer, and rejects, requests changes, edits policy and switches incident mode.',
  admin: 'As a Lead reviewer, and manages people, tokens, models and the store.',
}
