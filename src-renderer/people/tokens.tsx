import { Copy, Plus } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { copyText } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Dialog, FormDialog } from '../components/dialog.tsx'
import { SelectField, TextField, textIn } from '../components/fields.tsx'
import { dateTime } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { roleNames } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { Callout, Loaded } from '../components/states.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useRefusal } from '../shell/session.ts'
import { RosterTable } from './roster-table.tsx'

export type IssuedToken = RequestOutput<'token.create'>
type Token = RequestOutput<'token.list'>[number]

export const IssuedDialog = ({ issued, onClose }: { issued: IssuedToken; onClose: () => void }) => (
  <Dialog
    title={`The token for ${issued.for}`}
    description="Put it in COUNTERSIGN_TOKEN, or send it as a bearer token."
    onClose={onClose}
  >
    <code className="new-token">{issued.token}</code>
    <Callout tone="warn">Copy it now. Only its hash is kept, so it can’t be shown again.</Callout>
    <footer className="row">
      <Button icon={Copy} variant="primary" onClick={() => copyText(issued.token, 'the token')}>
        Copy
      </Button>
      <Button onClick={onClose}>Done</Button>
    </footer>
  </Dialog>
)

const TokenTable = ({ tokens, onRevoke }: { tokens: Token[]; onRevoke: (token: Token) => void }) => (
  <RosterTable columns={['For', 'Id and label', 'Created']}>
    {tokens.toReversed().map((token) => (
      <tr key={token.id} data-revoked={token.revokedAt !== null}>
        <th scope="row">{token.for}</th>
        <td>
          <code>{token.id}</code> {token.label}
        </td>
        <td className="muted small">
          {dateTime(token.createdAt)}, by {token.createdBy}
        </td>
        <td>
          {token.revokedAt ? (
            <Badge label="Revoked" tone="neutral" />
          ) : (
            <Button size="small" onClick={() => onRevoke(token)}>
              Revoke…
            </Button>
          )}
        </td>
      </tr>
    ))}
  </RosterTable>
)

export function Tokens({ actors, onIssued }: { actors: Actor[]; onIssued: (token: IssuedToken) => void }) {
  const refusal = useRefusal('administer')
  const tokens = useQuery('token.list', refusal ? null : {})
  const [creating, setCreating] = useState(false)
  const [revoking, setRevoking] = useState<Token | null>(null)
  const draft: FormDraft = useDraft('token', 'The token that you began to create is not made.')
  const create = (
    <Button icon={Plus} refusal={refusal} onClick={() => setCreating(true)}>
      Create token…
    </Button>
  )
  return (
    <Card
      title="Tokens"
      description={
        refusal ? 'Only an Admin sees them.' : 'Whoever holds a token acts as its actor, in that role.'
      }
      actions={create}
    >
      {!refusal && (
        <Loaded query={tokens}>
          {(list) => list.length > 0 && <TokenTable tokens={list} onRevoke={setRevoking} />}
        </Loaded>
      )}
      {creating && (
        <FormDialog
          title="Create a token"
          submit="Create"
          draft={draft}
          onSubmit={(values) =>
            call('token.create', { for: textIn(values, 'for'), label: textIn(values, 'label') }).then(
              onIssued,
            )
          }
          onClose={() => setCreating(false)}
        >
          <SelectField label="For" name="for" defaultValue={actors[0]?.id}>
            {actors.map(({ id, name, role }) => (
              <option key={id} value={id}>
                {name} ({roleNames[role]})
              </option>
            ))}
          </SelectField>
          <TextField label="Label (optional)" name="label" maxLength={200} hint="Where it will be used." />
        </FormDialog>
      )}
      {revoking && (
        <FormDialog
          title={`Revoke this token of ${revoking.for}?`}
          description={`Nobody can sign in with ${revoking.label || revoking.id} any more. This can’t be undone.`}
          submit="Revoke"
          danger
          onSubmit={() => call('token.revoke', { id: revoking.id })}
          onClose={() => setRevoking(null)}
        />
      )}
    </Card>
  )
}
