import type { Change } from '../../src-main/core/change.ts'
import { FormDialog } from '../components/dialog.tsx'
import { TextArea, textIn } from '../components/fields.tsx'
import type { FormDraft } from '../components/kept-fields.ts'
import { toast } from '../components/toasts.tsx'
import { useDraft } from '../shell/drafts.ts'
import { slowCall } from '../shell/slow-calls.ts'
import { folderFor, pinned } from './store.ts'

interface CommitDialogProps {
  change: Change
  overtaken: string | null
  onClose: () => void
}

async function commit(change: Change, message: string): Promise<void> {
  const request = { ...pinned(change), path: folderFor(change), message: message || undefined }
  const { commit: id, branch, files, notes } = await slowCall('change.commit', request)
  const where = `${id.slice(0, 10)}${branch ? ` on ${branch}` : ''}`
  toast(
    files > 0
      ? `Committed and signed as ${where}.`
      : `The work was committed already, so ${where} only signs it.`,
  )
  if (notes.length > 0) toast(notes.join('\n'), 'warn')
}

export function CommitDialog({ change, ...dialog }: CommitDialogProps) {
  const draft: FormDraft = useDraft(
    `commit ${change.id}`,
    `Your commit message for “${change.title}” is not used yet.`,
  )
  return (
    <FormDialog
      title={`Commit: ${change.title}`}
      description="The commit holds only this revision, with a signed statement of its proof and approvals. Your other work stays as it is, your git hooks run, and nothing is pushed."
      submit="Commit"
      draft={draft}
      onSubmit={(values) => commit(change, textIn(values, 'message').trim())}
      {...dialog}
    >
      <TextArea
        label="Message (optional)"
        name="message"
        hint="Without one, it is made from the change’s title."
      />
    </FormDialog>
  )
}
