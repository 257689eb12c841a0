import { useState } from 'react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { useAction } from '../bridge/use-action.ts'
import { Stamp } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Fact, Facts } from '../components/facts.tsx'
import { Segmented, TextField } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'
import { useRemembered } from '../shell/remembered.ts'
import { filterWords } from './filter-words.ts'
import { Fingerprint } from './fingerprint.tsx'
import { showEvent, useArchive } from './store.ts'

const sourcesFor = (archive: string | undefined) =>
  [
    { value: 'store', label: archive ? 'This archive' : 'This store' },
    { value: 'file', label: 'An exported file' },
  ] as const

interface Verified {
  file?: string
  result: RequestOutput<'audit.verify'>
}

interface OutcomeProps extends Verified {
  /** This store's fingerprint. */
  own: string | undefined
  onShow: (seq: number) => void
}

function Outcome({ file, result, own, onShow }: OutcomeProps) {
  const { intact, summary, problem, signers, pinned, head, filter } = result
  const badSeq = problem?.seq
  const filtered = filter && filterWords(filter)
  return (
    <section className="verification stack" aria-label="Result" data-tone={intact ? 'good' : 'bad'}>
      <div className="row">
        <Stamp label={intact ? 'Intact' : 'Failed'} tone={intact ? 'good' : 'bad'} />
        <output className="grow prose">{summary}</output>
        {!file && badSeq && (
          <Button size="small" onClick={() => onShow(badSeq)}>
            Go to event {badSeq}
          </Button>
        )}
      </div>
      <Facts>
        {file && <Fact label="File">{file}</Fact>}
        {filtered && <Fact label="Its filter">{filtered}</Fact>}
        {signers.map((signer) => (
          <Fact
            key={signer}
            label="Signer"
            note={signer === own ? 'This store’s own key.' : 'Not this store’s key.'}
          >
            <Fingerprint value={signer} />
          </Fact>
        ))}
        {signers.length === 0 && own && (
          <Fact label={file ? 'Signer' : 'This store’s key'}>
            {file ? 'No signature was accepted.' : <Fingerprint value={own} />}
          </Fact>
        )}
        {intact && (
          <Fact label="Last hash">
            <code className="hash">{head}</code>
          </Fact>
        )}
      </Facts>
      {intact && !pinned && signers.some((signer) => signer !== own) && (
        <Callout tone="warn">
          Anyone can sign an invented log with a new key. Pin a fingerprint that came by another route.
        </Callout>
      )}
    </section>
  )
}

export function VerifyDialog({ own, onClose }: { own: string | undefined; onClose: () => void }) {
  const [source, setSource] = useState<'store' | 'file'>('store')
  const archive = useArchive()
  const [signer, setSigner] = useRemembered('pinned signer', '')
  const verify = useAction(async () => {
    const input = { signer: signer.trim() || undefined }
    const verified =
      source === 'store'
        ? { result: await call('audit.verify', { ...input, archive }) }
        : await call('desktop.verifyAuditFile', input)
    return { source, signer, verified }
  })
  // A result is shown only beside the question that it answers.
  const verified =
    verify.data?.source === source && verify.data.signer === signer ? verify.data.verified : null

  function close() {
    if (verify.busy) void call('desktop.cancel', { name: 'audit.verify' })
    onClose()
  }
  function show(seq: number) {
    showEvent(seq)
    onClose()
  }

  return (
    <Dialog
      wide
      title="Verify the audit log"
      description="Checks every hash and signature, and names the first event that was edited, removed, reordered or cut off."
      onClose={close}
    >
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          verify.run()
        }}
      >
        <Segmented label="What to verify" options={sourcesFor(archive)} value={source} onChange={setSource} />
        <TextField
          label="Pinned signer (optional)"
          mono
          spellCheck={false}
          hint="A fingerprint that you got separately. A log signed by any other key then fails."
          value={signer}
          onChange={(event) => setSigner(event.target.value)}
        />
        {verify.error && <Callout tone="bad">{verify.error}</Callout>}
        {verified && <Outcome {...verified} own={own} onShow={show} />}
        <footer className="row">
          <Button onClick={close}>{verify.busy ? 'Cancel' : 'Close'}</Button>
          <Button type="submit" variant="primary" busy={verify.busy}>
            {source === 'store' ? 'Verify' : 'Choose a file and verify…'}
          </Button>
        </footer>
      </form>
    </Dialog>
  )
}
