import './virtual-list.css'
import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useMemo, useRef } from 'react'
import { useCommand } from '../shell/commands.ts'

interface VirtualListProps<Item> {
  label: string
  items: readonly Item[]
  keyOf: (item: Item) => string
  /** A guess in pixels; rows are measured. */
  rowHeight: number
  selected: string | null
  onSelect: (item: Item) => void
  /** A heading is drawn wherever this changes. */
  groupOf?: (item: Item) => string
  /** The last rows have come into view, so it is time to load more. */
  onEnd?: () => void
  /** A row's content, which must hold no controls. */
  children: (item: Item) => ReactNode
}

/** A pane's main list: it draws only the rows in view, and answers to the arrows, J, K and U. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { label, items, keyOf, rowHeight, selected, onSelect, groupOf, onEnd, children } = props
  const id = useId()
  const element = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => element.current,
    estimateSize: () => rowHeight,
    // With a new function at each scroll, every row would be laid out again.
    getItemKey: useCallback((index: number) => keyOf(items[index]!), [items, keyOf]),
    overscan: 8,
  })
  const rows = virtualizer.getVirtualItems()
  const position = useMemo(
    () => (selected === null ? -1 : items.findIndex((item) => keyOf(item) === selected)),
    [items, keyOf, selected],
  )
  const atEnd = rows.at(-1)?.index === items.length - 1

  // Where the selected row last was. If it leaves the list, the next row has taken its place.
  const place = useRef(0)
  const next = () => (position < 0 ? place.current : position + 1)
  const previous = () => (position < 0 ? place.current : position) - 1

  useEffect(() => {
    if (position < 0) return
    place.current = position
    virtualizer.scrollToIndex(position)
  }, [position, virtualizer])
  useEffect(() => {
    if (atEnd) onEnd?.()
  }, [atEnd, onEnd])

  function moveTo(index: number) {
    const item = items[Math.max(0, Math.min(items.length - 1, index))]
    if (item !== undefined) onSelect(item)
  }
  useCommand('nextRow', () => moveTo(next()))
  useCommand('previousRow', () => moveTo(previous()))
  useCommand('up', () => element.current?.focus())

  function onKeyDown(event: KeyboardEvent) {
    const target = { ArrowDown: next(), ArrowUp: previous(), Home: 0, End: items.length }[event.key]
    if (target === undefined) return
    event.preventDefault()
    moveTo(target)
  }

  return (
    <div
      ref={element}
      className="list scroll"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={rows.some((row) => row.index === position) ? `${id}-${position}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ key, index, start }) => {
          const item = items[index]!
          const group = groupOf?.(item)
          const startsGroup = group && (index === 0 || groupOf?.(items[index - 1]!) !== group)
          return (
            <div
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className="list-slot"
              style={{ top: start }}
            >
              {startsGroup && (
                <div className="list-group eyebrow" aria-hidden>
                  {group}
                </div>
              )}
              {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the list holds the focus and takes the keys */}
              <div
                id={`${id}-${index}`}
                className="list-row"
                role="option"
                aria-selected={index === position}
                aria-description={group}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                onClick={() => onSelect(item)}
              >
                {children(item)}
              </div>
            </div>
          )
        })}
      </div>
    </div>
  )
}
