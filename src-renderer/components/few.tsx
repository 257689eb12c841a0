import { type ReactNode, useState } from 'react'
import { number } from './format.ts'
import { Link } from './link.tsx'

const STEP = 200

interface FewProps<Item> {
  items: readonly Item[]
  first?: number
  children: (item: Item, index: number) => ReactNode
}

/** The first few items of a list that may be long, and more on request. */
export function Few<Item>({ items, first = 5, children }: FewProps<Item>) {
  const [shown, setShown] = useState(first)
  const rest = items.length - shown
  return (
    <>
      {items.slice(0, shown).map(children)}
      {rest > 0 && (
        <Link className="small" onClick={() => setShown(shown + STEP)}>
          Show {rest > STEP ? `${STEP} of ${number(rest)}` : rest} more
        </Link>
      )}
    </>
  )
}
