import { Copy, Download, ScrollText } from 'lucide-react'
import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { copyText, saveText } from '../bridge/use-action.ts'
import { shortHash } from '../components/format.ts'
import { MenuItem } from '../components/menu.tsx'
import { showAudit } from '../shell/navigation.ts'

export function ChangeExports({ change: { id, digest } }: { change: Change }) {
  const exported = (format: 'patch' | 'markdown') => call('change.export', { id, format })
  return (
    <>
      <MenuItem
        icon={Download}
        detail="For git am, with its digest"
        onSelect={async () => saveText(`${shortHash(id)}.patch`, await exported('patch'))}
      >
        Export as a patch…
      </MenuItem>
      <MenuItem
        icon={Download}
        detail="For a pull request, with proof and approvals"
        onSelect={async () => saveText(`${shortHash(id)}.md`, await exported('markdown'))}
      >
        Export as Markdown…
      </MenuItem>
      <MenuItem icon={Copy} onSelect={async () => copyText(await exported('markdown'), 'the Markdown')}>
        Copy as Markdown
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => copyText(id, 'the id')}>
        Copy the id
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => copyText(digest, 'the digest')}>
        Copy the digest
      </MenuItem>
      <MenuItem icon={ScrollText} onSelect={() => showAudit({ changeId: id })}>
        Show in the audit log
      </MenuItem>
    </>
  )
}
