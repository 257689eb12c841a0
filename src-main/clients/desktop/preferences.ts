import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Rectangle } from 'electron'

export const themes = ['system', 'light', 'dark'] as const

interface Values {
  theme: (typeof themes)[number]
  bounds: Rectangle | null
  maximized: boolean
}

export interface Preferences {
  readonly current: Values
  save(values: Partial<Values>): void
}

function read(file: string): Values {
  try {
    const { theme, bounds, maximized } = JSON.parse(readFileSync(file, 'utf8')) as Values
    const whole = bounds && [bounds.x, bounds.y, bounds.width, bounds.height].every(Number.isInteger)
    return { theme: themes.includes(theme) ? theme : 'system', bounds: whole ? bounds : null, maximized }
  } catch {
    return { theme: 'system', bounds: null, maximized: false }
  }
}

/** What must be known before the window opens, and so before the store does. */
export function openPreferences(folder: string): Preferences {
  const file = join(folder, 'window.json')
  const current = read(file)
  return { current, save: (values) => writeFileSync(file, JSON.stringify(Object.assign(current, values))) }
}
