import './button.css'
import { LoaderCircle, type LucideIcon } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { type ComponentProps, type FocusEvent, type MouseEvent, useState } from 'react'
import type { CommandId } from '../../src-preload/commands.ts'
import { attempt } from '../bridge/use-action.ts'
import { Keys } from './keys.tsx'
import { toast } from './toasts.tsx'

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick' | 'disabled'> {
  variant?: 'primary' | 'plain' | 'quiet' | 'danger'
  size?: 'small' | 'large'
  icon?: LucideIcon
  /** The name of a button that shows only its icon. */
  label?: string
  /** Why it can't be used now. The button stays focusable, so that the reason can be read. */
  refusal?: string | null
  busy?: boolean
  /** Whose shortcut the tooltip shows. */
  command?: CommandId
  /** While a returned promise is pending the button is busy; if it rejects, the reason is shown. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown
}

function tipOnlyForKeys(event: FocusEvent) {
  if (!event.currentTarget.matches(':focus-visible')) event.preventDefault()
}

export function Button(props: ButtonProps) {
  const {
    variant = 'plain',
    size,
    icon: Icon,
    label,
    refusal,
    busy,
    command,
    onClick,
    children,
    ...rest
  } = props
  const [pending, setPending] = useState(false)
  const working = busy || pending

  function click(event: MouseEvent<HTMLButtonElement>) {
    // The first click of a double one may have put another button in this one's place.
    if (refusal || working || event.detail > 1) {
      event.preventDefault()
      if (refusal) toast(refusal, 'warn')
      return
    }
    const result = onClick?.(event)
    if (!(result instanceof Promise)) return
    setPending(true)
    void attempt(() => result).finally(() => setPending(false))
  }

  const tip = refusal ?? label ?? (command && children)
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild onFocus={tipOnlyForKeys}>
        <button
          type="button"
          {...rest}
          className="button"
          data-variant={variant}
          data-size={size}
          data-icon-only={children === undefined || undefined}
          aria-label={label}
          aria-disabled={Boolean(refusal) || working || undefined}
          aria-description={refusal ?? undefined}
          onClick={click}
        >
          {working ? <LoaderCircle className="spin" /> : Icon && <Icon />}
          {children}
        </button>
      </Tooltip.Trigger>
      {tip && (
        <Tooltip.Portal>
          <Tooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
            {tip} {command && !refusal && <Keys command={command} />}
          </Tooltip.Content>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  )
}
