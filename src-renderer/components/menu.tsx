import './menu.css'
import type { LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { attempt } from '../bridge/use-action.ts'

interface MenuProps {
  trigger: ReactElement
  align?: 'start' | 'end'
  children: ReactNode
}

export const Menu = ({ trigger, align = 'end', children }: MenuProps) => (
  <DropdownMenu.Root modal={false}>
    <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
    <DropdownMenu.Portal>
      <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Portal>
  </DropdownMenu.Root>
)

interface MenuItemProps {
  icon?: LucideIcon
  detail?: string
  /** Why it can't be used now. It is shown in place of the detail. */
  refusal?: string | null
  onSelect: () => unknown
  children: ReactNode
}

export const MenuItem = ({ icon: Icon, detail, refusal, onSelect, children }: MenuItemProps) => (
  <DropdownMenu.Item
    className="menu-item"
    disabled={Boolean(refusal)}
    onSelect={() => void attempt(onSelect)}
  >
    {Icon ? <Icon /> : <span className="lucide" />}
    <span className="grow">
      {children}
      {(refusal ?? detail) && <span className="menu-detail">{refusal ?? detail}</span>}
    </span>
  </DropdownMenu.Item>
)

export const MenuLine = () => <DropdownMenu.Separator className="menu-line" />

export const MenuNote = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className="menu-note">{children}</DropdownMenu.Label>
)
