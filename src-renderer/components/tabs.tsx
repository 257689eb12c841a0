import './tabs.css'
import { Tabs as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { Count } from './badge.tsx'

interface TabsProps<Value> {
  label: string
  value: Value
  tabs: readonly { value: Value; label: string; count?: number }[]
  onChange: (value: Value) => void
  /** Shown at the end of the strip. */
  actions?: ReactNode
  /** The chosen tab's content. */
  children: ReactNode
}

export function Tabs<Value extends string>({
  label,
  value,
  tabs,
  onChange,
  actions,
  children,
}: TabsProps<Value>) {
  return (
    <Radix.Root className="fill" value={value} onValueChange={(next) => onChange(next as Value)}>
      <div className="tab-strip">
        <Radix.List aria-label={label}>
          {tabs.map((tab) => (
            <Radix.Trigger key={tab.value} value={tab.value} className="tab">
              {tab.label} {tab.count ? <Count value={tab.count} /> : null}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {actions}
      </div>
      <Radix.Content className="fill" value={value} tabIndex={-1}>
        {children}
      </Radix.Content>
    </Radix.Root>
  )
}
