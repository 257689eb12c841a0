import { create } from 'zustand'
import { onEvent } from '../bridge/call.ts'

const KEPT_CHARACTERS = 256 * 1024
const SHORT_WINDOW = 800

export type DockTab = 'terminal' | 'activity'

export const useDock = create<{ open: boolean; tab: DockTab }>(() => ({ open: false, tab: 'terminal' }))

export const openDock = (tab: DockTab) => useDock.setState({ open: true, tab })

/** In a short window, a diff needs the room more than the run's output does. */
export function makeRoomForDiff(): void {
  if (window.innerHeight < SHORT_WINDOW) useDock.setState({ open: false })
}

const printed = new Map<string, string>()

/** The end of what a project's terminal has shown, for one that is opened late. */
export const printedIn = (projectPath: string): string => printed.get(projectPath) ?? ''

onEvent('terminal', ({ projectPath, data }) => {
  printed.set(projectPath, (printedIn(projectPath) + data).slice(-KEPT_CHARACTERS))
})
