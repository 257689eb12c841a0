import { useLayoutEffect } from 'react'
import type { Change, Comment } from '../../src-main/core/change.ts'
import { useQuery } from '../bridge/use-query.ts'
import { ago, shortHash } from '../components/format.ts'
import { roleNames } from '../components/labels.ts'
import { Tabs } from '../components/tabs.tsx'
import { Chat } from './chat.tsx'
import { Grounds, Verdict } from './decision-details.tsx'
import { ProofSection } from './proof.tsx'
import { Checked, Section } from './section.tsx'
import { isOpen, useChanges } from './store.ts'

const votes: Record<Comment['vote'], string> = {
  approve: 'approved',
  reject: 'rejected',
  request_changes: 'asked for changes to',
  skip: 'skipped',
}

/** One line for each approval that the decision needs, signed or still blank. */
function Signatures({ change }: { change: Change }) {
  const blanks = isOpen(change) ? Math.max(0, change.decision.approvalsNeeded - change.approvals.length) : 0
  if (change.approvals.length + blanks === 0) return null
  return (
    <Section title="Approvals">
      <ul className="signatures">
        {change.approvals.map(({ actor, role, at }) => (
          <li key={actor}>
            <p className="signature clip">{actor}</p>
            <p className="muted">
              {roleNames[role]}, {ago(at)}
            </p>
          </li>
        ))}
        {Array.from({ length: blanks }, (_, index) => (
          <li key={index}>
            <p className="signature" data-blank />
            <p className="muted">Not yet signed</p>
          </li>
        ))}
      </ul>
    </Section>
  )
}

const Comments = ({ comments }: { comments: Comment[] }) => (
  <Section title="Votes and comments">
    {comments.map(({ actor, vote, revision, text, at }, index) => (
      <div key={index}>
        <p className="muted small">
          <strong>{actor}</strong> {votes[vote]} revision {revision}, {ago(at)}
        </p>
        {text && <p className="prose">{text}</p>}
      </div>
    ))}
  </Section>
)

const tabs = [
  { value: 'why', label: 'Why this decision' },
  { value: 'ask', label: 'Ask' },
] as const

const setTab = (whyTab: 'why' | 'ask') => useChanges.setState({ whyTab })

export function WhyPanel({
  change,
  onPlace,
}: {
  change: Change
  onPlace: (place: { path: string; line?: number }) => void
}) {
  const tab = useChanges(({ whyTab }) => whyTab)
  // Each change opens on its decision.
  useLayoutEffect(() => () => setTab('why'), [])
  const { decision, requirements, comments, git } = change
  const inForce = useQuery('policy.show', { projectId: change.project?.id }).data
  return (
    <aside className="fill" aria-label="Decision">
      <Tabs label="Decision" tabs={tabs} value={tab} onChange={setTab}>
        {tab === 'ask' ? (
          <Chat change={change} />
        ) : (
          <div className="scroll why">
            <Verdict
              decision={decision}
              policy={inForce?.version === decision.policyVersion ? inForce.policy : undefined}
            />
            <Signatures change={change} />
            <ProofSection change={change} onPlace={onPlace} />
            {isOpen(change) && requirements.length > 0 && (
              <Section title="Before it can be applied">
                <ul>
                  {requirements.map(({ label, met, detail }) => (
                    <Checked key={label} state={met ? 'met' : 'still needed'}>
                      <details open={!met}>
                        <summary>{label}</summary>
                        <p className="muted small">{detail}</p>
                      </details>
                    </Checked>
                  ))}
                </ul>
              </Section>
            )}
            {comments.length > 0 && <Comments comments={comments} />}
            <Grounds decision={decision} onPlace={onPlace} />
            <p className="decision-section muted small">
              <span>
                Revision {change.revision}, digest <code>{shortHash(change.digest)}</code>
                {git && (
                  <>
                    , on{' '}
                    <code>
                      {git.branch ? `${git.branch} ` : ''}
                      {shortHash(git.commit)}
                    </code>
                  </>
                )}
                . Decided under{' '}
                {decision.policyVersion === 0
                  ? 'the built-in policy'
                  : `policy version ${decision.policyVersion}`}
                .
              </span>
            </p>
          </div>
        )}
      </Tabs>
    </aside>
  )
}
