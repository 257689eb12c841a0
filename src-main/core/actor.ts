export const roles = ['viewer', 'developer', 'lead', 'admin', 'agent'] as const
export type Role = (typeof roles)[number]

export interface Actor {
  id: string
  name: string
  role: Role
  /** One of the four actors of a new store, which anyone may switch to. */
  demo: boolean
  /** For an agent's token: the person it belongs to, who counts as a requester of its changes. */
  owner: string | null
  /** On a connected workstation: the team's server that knows this actor. */
  server?: string
  /** The id of the token that it signed in with, which must still be valid at every call. */
  tokenId?: string
}

export type Door = 'desktop' | 'cli' | 'editor' | 'http' | 'mcp'

export type Permission =
  | 'read_own'
  | 'read'
  | 'export'
  | 'run'
  | 'propose'
  | 'reveal'
  | 'approve'
  | 'apply'
  | 'undo'
  | 'reject'
  | 'edit_policy'
  | 'switch_incident'
  | 'administer'
