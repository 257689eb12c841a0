import './split.css'
import { type ReactNode, useState } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'

interface SplitProps {
  /** Names the divider, and the size that is remembered. */
  name: string
  side: 'left' | 'right' | 'bottom'
  /** In pixels. */
  size: number
  minSize: number
  /** null hides it. */
  aside: ReactNode
  children: ReactNode
}

/** In a small window, the main surface keeps most of the room. */
const largestShare = { left: '27%', right: '40%', bottom: '65%' }

/** A main surface with a resizable panel at one side. */
export function Split({ name, side, size, minSize, aside, children }: SplitProps) {
  const key = `size of ${name}`
  const [firstSize] = useState(() => Number(localStorage.getItem(key)) || size)
  const divider = <Separator className="divider" aria-label={`Resize ${name}`} />
  const panel = (
    <Panel
      className="fill"
      defaultSize={firstSize}
      minSize={minSize}
      maxSize={largestShare[side]}
      groupResizeBehavior="preserve-pixel-size"
      onResize={({ inPixels }, _, previous) => previous && localStorage.setItem(key, String(inPixels))}
    >
      {aside}
    </Panel>
  )
  return (
    <Group className="split" orientation={side === 'bottom' ? 'vertical' : 'horizontal'}>
      {aside && side === 'left' && (
        <>
          {panel}
          {divider}
        </>
      )}
      <Panel className="fill">{children}</Panel>
      {aside && side !== 'left' && (
        <>
          {divider}
          {panel}
        </>
      )}
    </Group>
  )
}
