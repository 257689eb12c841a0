import type { CommandId } from '../../src-preload/commands.ts'
import { bridge } from '../bridge/call.ts'

const names: Record<string, string> = bridge.isMac
  ? { CmdOrCtrl: '⌘', Shift: '⇧', Enter: '↩', Backspace: '⌫' }
  : { CmdOrCtrl: 'Ctrl' }

/** A command's shortcut, if it has one. */
export function Keys({ command }: { command: CommandId }) {
  const keys = bridge.commands[command].keys?.split('+').map((key) => names[key] ?? key)
  return keys ? <kbd className="keys">{keys.join(bridge.isMac ? '' : '+')}</kbd> : null
}
