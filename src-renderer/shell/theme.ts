import { useSyncExternalStore } from 'react'
import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'

const dark = matchMedia('(prefers-color-scheme: dark)')

function subscribe(listener: () => void) {
  dark.addEventListener('change', listener)
  return () => dark.removeEventListener('change', listener)
}

/** For what is drawn outside CSS: Monaco and xterm. */
export const useIsDark = () => useSyncExternalStore(subscribe, () => dark.matches)

/** A design token's colour in the current theme, as `#rrggbb`. */
export function tokenColour(name: string): string {
  const probe = document.body.appendChild(document.createElement('i'))
  probe.style.color = `var(--${name})`
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? []
  probe.remove()
  return `#${channels
    .slice(0, 3)
    .map((channel) => Number(channel).toString(16).padStart(2, '0'))
    .join('')}`
}

export async function setTheme(theme: 'system' | 'light' | 'dark'): Promise<void> {
  await call('desktop.setTheme', { theme })
  refresh()
}

export const toggleTheme = () => setTheme(dark.matches ? 'light' : 'dark')
