import { Radar } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { count } from '../components/format.ts'
import { Callout } from '../components/states.tsx'

type Server = RequestOutput<'model.findLocal'>[number]

/** Looks only when asked, since it knocks on ports that may belong to something else. */
export function LocalServers({ onUse, children }: { onUse: (server: Server) => void; children: ReactNode }) {
  const [servers, setServers] = useState<Server[] | null>(null)
  return (
    <>
      <div className="with-button">
        {children}
        <Button icon={Radar} onClick={() => call('model.findLocal', {}).then(setServers)}>
          Find local servers
        </Button>
      </div>
      {servers?.length === 0 && (
        <Callout tone="neutral">
          No model server answers on this computer’s usual ports. Start one, or type its base URL.
        </Callout>
      )}
      {servers?.map((server) => (
        <Callout
          key={server.baseUrl}
          tone="good"
          action={
            <Button size="small" onClick={() => onUse(server)}>
              Use it
            </Button>
          }
        >
          {server.label} is running at {server.baseUrl}, with {count(server.models.length, 'model')}.
        </Callout>
      ))}
    </>
  )
}
