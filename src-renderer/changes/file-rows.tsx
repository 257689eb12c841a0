import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef } from 'react'
import type { FileSummary } from '../../src-main/core/change.ts'
import { Badge, LineCounts } from '../components/badge.tsx'
import type { Tone } from '../components/labels.ts'
import { toggleReviewed, useChanges } from './store.ts'

const ROW = 26

const letters: Record<FileSummary['kind'], [string, Tone]> = {
  added: ['A', 'good'],
  modified: ['M', 'warn'],
  deleted: ['D', 'bad'],
  renamed: ['R', 'accent'],
}

const testHeadings = {
  new: 'New tests: proof only if they fail on the old code',
  existing: 'Existing tests: judged case by case, under Proof',
}

/** Source first, then new tests, then edits to existing ones. */
export function testsApart<File extends FileSummary>(files: readonly File[]): File[] {
  return [null, 'new', 'existing'].flatMap((test) => files.filter((file) => file.test === test))
}

interface FileRowsProps {
  files: FileSummary[]
  selected: string
  /** The paths that have an unsaved edit. */
  edited: string[]
  keyOf: (path: string) => string
  onSelect: (path: string) => void
}

export function FileRows({ files, selected, edited, keyOf, onSelect }: FileRowsProps) {
  const reviewed = useChanges((changes) => changes.reviewed)
  const element = useRef<HTMLDivElement>(null)
  const rows = files.flatMap((file, index) =>
    file.test && file.test !== files[index - 1]?.test ? [testHeadings[file.test], file] : [file],
  )
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => element.current,
    estimateSize: () => ROW,
    overscan: 6,
  })
  const position = rows.findIndex((row) => typeof row !== 'string' && row.path === selected)
  useEffect(() => virtualizer.scrollToIndex(position), [position, virtualizer])

  return (
    <section ref={element} className="file-rows" aria-label="Files">
      <div style={{ height: rows.length * ROW }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const file = rows[index]!
          if (typeof file === 'string')
            return (
              <p key={index} className="file-row muted small" style={{ top: start }}>
                <span className="clip">{file}</span>
              </p>
            )
          const [letter, tone] = letters[file.kind]
          return (
            <div
              key={index}
              className="file-row"
              data-selected={files.length > 1 && index === position}
              style={{ top: start }}
            >
              <button
                type="button"
                className="row grow"
                aria-current={index === position}
                title={file.path}
                onClick={() => onSelect(file.path)}
              >
                <span className="mono toned" data-tone={tone} title={file.kind}>
                  {letter}
                </span>
                <span className="mono grow clip">
                  {file.renamedFrom && `${file.renamedFrom} → `}
                  {file.path}
                </span>
                {edited.includes(file.path) && <Badge label="Edited" tone="accent" />}
                {file.binary ? <span className="muted small">binary</span> : <LineCounts {...file} />}
              </button>
              <input
                type="checkbox"
                title="Reviewed"
                aria-label={`Reviewed ${file.path}`}
                checked={reviewed[keyOf(file.path)] ?? false}
                onChange={() => toggleReviewed(keyOf(file.path))}
              />
            </div>
          )
        })}
      </div>
    </section>
  )
}
