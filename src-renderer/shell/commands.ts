import { useEffectEvent, useLayoutEffect } from 'react'
import type { CommandId } from '../../src-preload/commands.ts'
import { bridge, onEvent } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { toast } from '../components/toasts.tsx'
import { takePress } from './second-press.ts'

const handlers = new Map<CommandId, () => unknown>()

/** Makes a command work, from its keys, the menus and the palette, while this component is shown. */
export function useCommand(id: CommandId, handler: () => unknown, enabled = true): void {
  const latest = useEffectEvent(handler)
  // Before it is painted, so that a key pressed at the sight of it is not lost.
  useLayoutEffect(() => {
    if (!enabled) return
    const run = () => latest()
    handlers.set(id, run)
    return () => {
      if (handlers.get(id) === run) handlers.delete(id)
    }
  }, [id, enabled])
}

export const availableCommands = (): CommandId[] =>
  (Object.keys(bridge.commands) as CommandId[]).filter((id) => handlers.has(id))

export const runCommand = (id: CommandId): Promise<void> => attempt(() => handlers.get(id)?.())

function acceleratorOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key
  if (!(bridge.isMac ? metaKey : ctrlKey)) return ctrlKey || metaKey ? '' : name
  return `CmdOrCtrl+${shiftKey && key.length > 1 ? 'Shift+' : ''}${name}`
}

const TYPING = 'input:not([type=checkbox], [type=radio]), textarea, select, .xterm, [data-editable]'

const isCovered = () => document.querySelector('[role=dialog], [role=menu]') !== null

function onKeyDown(event: KeyboardEvent) {
  const keys = acceleratorOf(event)
  const id = availableCommands().find((candidate) => bridge.commands[candidate].keys === keys)
  const target = event.target as Element
  if (!id || event.altKey || isCovered()) return
  const decides = bridge.commands[id].group === 'Changes'
  // Holding a key down must not act on one change after another.
  if (decides && event.repeat) return
  if ((decides || !keys.includes('+')) && target.closest(TYPING)) return
  event.preventDefault()
  event.stopPropagation()
  void runCommand(id)
}

function onMenu(id: CommandId) {
  if (isCovered()) toast('Close the dialog first.', 'warn')
  else if (!handlers.has(id))
    toast(`“${bridge.commands[id].label.replace('…', '')}” has nothing to act on here.`, 'warn')
  else if (id !== 'accept' || takePress(performance.now())) void runCommand(id)
}

window.addEventListener('keydown', onKeyDown, { capture: true })
onEvent('command', ({ id }) => onMenu(id))
