import { TabInputText, TabInputTextDiff, Uri, window } from 'vscode'

export const REVISION_SCHEME = 'countersign-change'

/** One side of one file of one revision. Its text never changes, so a vote cast from its tab is for what is shown. */
export interface Side {
  id: string
  digest: string
  revision: number
  path: string
  side: 'before' | 'after'
}

export const uriOf = (side: Side) =>
  Uri.from({ scheme: REVISION_SCHEME, path: `/${side.path}`, query: JSON.stringify(side) })

export const sideAt = (uri: unknown): Side | null =>
  uri instanceof Uri && uri.scheme === REVISION_SCHEME ? (JSON.parse(uri.query) as Side) : null

export function sideInTab(input: unknown): Side | null {
  if (input instanceof TabInputTextDiff) return sideAt(input.modified)
  return input instanceof TabInputText ? sideAt(input.uri) : null
}

export const activeSide = () => sideInTab(window.tabGroups.activeTabGroup.activeTab?.input)
