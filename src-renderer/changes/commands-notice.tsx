import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { Callout } from '../components/states.tsx'
import { RevealButton, useRevealed } from '../shell/reveal.tsx'

export function CommandsNotice({ change: { id, revision, commands } }: { change: Change }) {
  const revealed = useRevealed(`${id} ${revision}`, () => call('change.reveal', { id, revision }))
  const isMasked = commands.some((command) => command.includes('__SECRET_'))
  return (
    <Callout tone="warn" action={isMasked && <RevealButton {...revealed} />}>
      Once applied, this runs in your folder. <strong>Commands can’t be undone.</strong>
      <pre className="commands" tabIndex={0}>
        {(revealed.value?.commands ?? commands).map((command) => `$ ${command}`).join('\n')}
      </pre>
    </Callout>
  )
}
