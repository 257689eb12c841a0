import type { CommandId } from '../../src-preload/commands.ts'
import { bridge } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Keys } from '../components/keys.tsx'

export default function Shortcuts({ onClose }: { onClose: () => void }) {
  const ids = (Object.keys(bridge.commands) as CommandId[]).filter((id) => bridge.commands[id].keys)
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Single keys are silent while you type, and in the terminal."
      wide
      onClose={onClose}
    >
      <div className="shortcuts">
        {Object.entries(Object.groupBy(ids, (id) => bridge.commands[id].group)).map(([group, members]) => (
          <section key={group} className="stack tight">
            <h3 className="eyebrow">{group}</h3>
            {members.map((id) => (
              <p key={id} className="row">
                <span className="grow">{bridge.commands[id].label}</span>
                <Keys command={id} />
              </p>
            ))}
          </section>
        ))}
      </div>
      <footer className="row">
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  )
}
