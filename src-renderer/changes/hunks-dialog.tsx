import { useState } from 'react'
import type { FileDiff } from '../../src-main/core/change.ts'
import { FormDialog } from '../components/dialog.tsx'
import { Few } from '../components/few.tsx'
import { Checkbox } from '../components/fields.tsx'

interface HunksDialogProps {
  file: FileDiff
  onKeep: (indexes: number[]) => Promise<void>
  onClose: () => void
}

export function HunksDialog({ file, onKeep, onClose }: HunksDialogProps) {
  const [kept, setKept] = useState(() => file.hunks.map(() => true))
  const [before, after] = [file.before, file.after].map((text) => text?.split(/\r?\n/) ?? [])
  const lines = (all: string[] = [], start: number, length: number, sign: string) =>
    all
      .slice(start - 1, start - 1 + length)
      .map((line) => `${sign} ${line}`)
      .join('\n')
  return (
    <FormDialog
      title={`Hunks of ${file.path}`}
      description="Untick those to drop. The result is a new revision: it is proved and decided again, and earlier approvals don’t carry over."
      wide
      submit="Make a new revision"
      refusal={kept.every(Boolean) ? 'Untick at least one hunk.' : null}
      onSubmit={() => onKeep(kept.flatMap((keep, index) => (keep ? [index] : [])))}
      onClose={onClose}
    >
      <Few items={file.hunks} first={30}>
        {(hunk, index) => (
          <div key={index} className="hunk" data-kept={kept[index]}>
            <Checkbox
              label={`Keep hunk ${index + 1}, at line ${hunk.newStart}`}
              checked={kept[index]}
              onChange={() => setKept(kept.with(index, !kept[index]))}
            />
            <pre data-tone="bad">{lines(before, hunk.oldStart, hunk.oldLines, '−')}</pre>
            <pre data-tone="good">{lines(after, hunk.newStart, hunk.newLines, '+')}</pre>
          </div>
        )}
      </Few>
    </FormDialog>
  )
}
