export interface Command {
  label: string
  group: 'Project' | 'Go to' | 'Review' | 'Changes' | 'Audit' | 'Travel' | 'Window'
  /** An Electron accelerator. A key with no modifier is silent in inputs, editors and the terminal. */
  keys?: string
}

const table = {
  proveWork: { group: 'Project', label: 'Prove my changes', keys: 'CmdOrCtrl+P' },
  openFolder: { group: 'Project', label: 'Open folder…', keys: 'CmdOrCtrl+O' },
  openDemo: { group: 'Project', label: 'Try the demo' },
  tour: { group: 'Project', label: 'Tour the approvals' },
  proposePatch: { group: 'Project', label: 'Propose a patch file…' },
  closeProject: { group: 'Project', label: 'Close project' },
  overview: { group: 'Go to', label: 'Overview', keys: 'CmdOrCtrl+1' },
  review: { group: 'Go to', label: 'Review', keys: 'CmdOrCtrl+2' },
  changes: { group: 'Go to', label: 'Changes', keys: 'CmdOrCtrl+3' },
  policy: { group: 'Go to', label: 'Policy', keys: 'CmdOrCtrl+4' },
  audit: { group: 'Go to', label: 'Audit', keys: 'CmdOrCtrl+5' },
  settings: { group: 'Go to', label: 'Settings', keys: 'CmdOrCtrl+,' },
  newReview: { group: 'Review', label: 'New review', keys: 'CmdOrCtrl+R' },
  newTask: { group: 'Review', label: 'New task', keys: 'CmdOrCtrl+T' },
  cancelRun: { group: 'Review', label: 'Cancel the run', keys: 'CmdOrCtrl+.' },
  incident: { group: 'Review', label: 'Switch incident mode…' },
  accept: { group: 'Changes', label: 'Go ahead: approve, apply or start', keys: 'CmdOrCtrl+Enter' },
  edit: { group: 'Changes', label: 'Edit the proposal', keys: 'E' },
  requestChanges: { group: 'Changes', label: 'Request changes…' },
  reject: { group: 'Changes', label: 'Reject…', keys: 'CmdOrCtrl+Backspace' },
  skip: { group: 'Changes', label: 'Skip…' },
  undo: { group: 'Changes', label: 'Undo the applied change…' },
  applyAll: { group: 'Changes', label: 'Apply all', keys: 'CmdOrCtrl+Shift+Enter' },
  toggleHistory: { group: 'Changes', label: 'Switch between Open and History', keys: 'H' },
  verifyLog: { group: 'Audit', label: 'Verify the audit log…' },
  exportLog: { group: 'Audit', label: 'Export the audit log…' },
  nextRow: { group: 'Travel', label: 'Next row', keys: 'J' },
  previousRow: { group: 'Travel', label: 'Previous row', keys: 'K' },
  nextFile: { group: 'Travel', label: 'Next file', keys: ']' },
  previousFile: { group: 'Travel', label: 'Previous file', keys: '[' },
  nextHunk: { group: 'Travel', label: 'Next hunk', keys: 'N' },
  previousHunk: { group: 'Travel', label: 'Previous hunk', keys: 'P' },
  markReviewed: { group: 'Travel', label: 'Mark the file as reviewed', keys: 'R' },
  up: { group: 'Travel', label: 'Up to the list', keys: 'U' },
  ask: { group: 'Travel', label: 'Ask about this change', keys: 'A' },
  accessibleDiff: { group: 'Travel', label: 'Read the diff line by line', keys: 'F7' },
  palette: { group: 'Window', label: 'Command palette', keys: 'CmdOrCtrl+K' },
  save: { group: 'Window', label: 'Save the edits', keys: 'CmdOrCtrl+S' },
  discard: { group: 'Window', label: 'Discard the edits' },
  toggleDock: { group: 'Window', label: 'Show or hide the terminal', keys: 'CmdOrCtrl+J' },
  toggleTheme: { group: 'Window', label: 'Switch between light and dark' },
  lock: { group: 'Window', label: 'Lock the window', keys: 'CmdOrCtrl+L' },
  signOut: { group: 'Window', label: 'Sign out' },
  help: { group: 'Window', label: 'Keyboard shortcuts', keys: '?' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof table

/** The one table behind the menus, the palette, the keys and their help. */
export const commands: Record<CommandId, Command> = table
