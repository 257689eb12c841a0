import { useState } from 'react'
import type { AuditFilter } from '../../src-main/core/audit/audit-event.ts'
import type { RequestInput, RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Fact, Facts } from '../components/facts.tsx'
import { Checkbox, Segmented } from '../components/fields.tsx'
import { number } from '../components/format.ts'
import { Callout } from '../components/states.tsx'
import { takeFocus } from '../components/take-focus.ts'
import { filterWords } from './filter-words.ts'
import { Fingerprint } from './fingerprint.tsx'
import type { Names } from './names.ts'
import { useArchive } from './store.ts'

type Format = RequestInput<'desktop.exportAudit'>['format']
type Exported = NonNullable<RequestOutput<'desktop.exportAudit'>>['result']

const formats: Record<Format, { label: string; hint: string; signed: boolean }> = {
  bundle: {
    label: 'Bundle',
    hint: 'A signed ZIP of the report, events, policy versions and role history, with a verifier that needs only Node.',
    signed: true,
  },
  pdf: {
    label: 'PDF report',
    hint: 'The exceptions, then each change with its diff, proof and approvers.',
    signed: false,
  },
  html: {
    label: 'HTML report',
    hint: 'The same report as one page, with no limit on a diff’s length.',
    signed: false,
  },
  jsonl: { label: 'JSONL', hint: 'The signed events, which anyone can verify.', signed: true },
  csv: { label: 'CSV', hint: 'The events, for a spreadsheet.', signed: false },
}

const extents = [
  { value: 'filter', label: 'What the filter keeps' },
  { value: 'all', label: 'Everything' },
] as const

const Done = ({ exported, onClose }: { exported: Exported; onClose: () => void }) => (
  <Dialog title="The log is exported" onClose={onClose}>
    <Facts narrow>
      <Fact label="File" note={`${number(Math.ceil(exported.bytes / 1000))} kB`}>
        {exported.out}
      </Fact>
      {formats[exported.format].signed && (
        <Fact
          label="Signer"
          note="Send this fingerprint by another route than the file, so that the reader can pin it."
        >
          <Fingerprint value={exported.fingerprint} />
        </Fact>
      )}
    </Facts>
    <footer className="row">
      {/* Otherwise Copy takes the focus, and its tooltip takes the first Escape. */}
      <Button ref={takeFocus} variant="primary" onClick={onClose}>
        Done
      </Button>
    </footer>
  </Dialog>
)

export function ExportDialog({
  filter,
  names,
  onClose,
}: {
  filter: AuditFilter
  names: Names
  onClose: () => void
}) {
  const archive = useArchive()
  const words = filterWords({
    ...filter,
    ...(filter.projectId && { projectId: names.project(filter.projectId) }),
    ...(filter.actor && { actor: names.person(filter.actor) }),
  })
  const [format, setFormat] = useState<Format>('bundle')
  const [extent, setExtent] = useState<'filter' | 'all'>(words ? 'filter' : 'all')
  const save = useAction(() =>
    call('desktop.exportAudit', { format, archive, filter: extent === 'filter' ? filter : {} }),
  )
  function close() {
    if (save.busy) void call('desktop.cancel', { name: 'audit.export' })
    onClose()
  }

  if (save.data) return <Done exported={save.data.result} onClose={onClose} />
  return (
    <Dialog title={archive ? 'Export the archive' : 'Export the audit log'} onClose={close}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          save.run()
        }}
      >
        {words && <Segmented label="What to export" options={extents} value={extent} onChange={setExtent} />}
        <p className="muted small prose">
          {extent === 'filter'
            ? `The filter is ${words}. A signed export keeps the hashes of what it leaves out, so it still verifies.`
            : 'Every event of every project.'}
        </p>
        <fieldset className="export-formats" aria-label="Format">
          {(Object.keys(formats) as Format[]).map((option) => (
            <Checkbox
              key={option}
              type="radio"
              name="format"
              label={formats[option].label}
              hint={formats[option].hint}
              checked={option === format}
              onChange={() => setFormat(option)}
            />
          ))}
        </fieldset>
        {save.error && <Callout tone="bad">{save.error}</Callout>}
        <footer className="row">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            Export…
          </Button>
        </footer>
      </form>
    </Dialog>
  )
}
