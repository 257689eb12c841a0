import { useEffect, useRef } from 'react'
import { create } from 'zustand'
import type { Change } from '../../src-main/core/change.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { MessageBox, sent } from '../components/message-box.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useIdentity } from '../shell/session.ts'
import { chatBox } from './store.ts'

type Exchange = { question: string } & RequestOutput<'change.ask'>

/** By who asked, and about which change. */
const useChats = create<Record<string, Exchange[] | undefined>>(() => ({}))

async function ask(key: string, id: string, question: string) {
  const history = (useChats.getState()[key] ?? []).flatMap((exchange) => [
    { role: 'user' as const, text: exchange.question },
    { role: 'assistant' as const, text: exchange.answer },
  ])
  const answer = await call('change.ask', { id, question, history: history.slice(-20) })
  useChats.setState((chats) => ({ [key]: [...(chats[key] ?? []), { question, ...answer }] }))
}

export function Chat({ change }: { change: Change }) {
  const key = `${useIdentity()} ${change.id}`
  const exchanges = useChats((chats) => chats[key])
  const draft = useDraft<string>(
    `question ${change.id}`,
    `Your question about “${change.title}” is not sent.`,
  )
  const log = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (exchanges) log.current?.lastElementChild?.scrollIntoView()
  }, [exchanges])
  const suggestions = [
    change.status === 'blocked' ? 'Why is this blocked?' : 'What is still needed?',
    'What would lower the risk?',
  ]
  return (
    <div className="fill chat">
      <div ref={log} className="scroll stack" role="log" aria-label="Answers" tabIndex={0}>
        <p className="muted small">
          Answers come from this change’s decision, evidence and policy. Asking can’t change anything.
        </p>
        {exchanges?.map(({ question, answer, by }, index) => (
          <div key={index} className="stack tight">
            <p className="question prose">{question}</p>
            <p className="prose">{answer}</p>
            {by === 'model' && <p className="muted small">Written by the model.</p>}
          </div>
        ))}
        {!exchanges && (
          <div className="row wrap">
            {suggestions.map((question) => (
              <Button key={question} size="small" onClick={() => ask(key, change.id, question)}>
                {question}
              </Button>
            ))}
          </div>
        )}
      </div>
      <MessageBox
        label="Ask about this change"
        ref={chatBox}
        draft={draft}
        onSend={(question) => ask(key, change.id, question).then(() => sent(draft))}
      />
    </div>
  )
}
