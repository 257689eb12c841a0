import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { dateTime } from '../components/format.ts'
import { Callout } from '../components/states.tsx'
import { showArchive, useArchive } from './store.ts'

export function ArchivePicker() {
  const archives = useQuery('audit.archives', {}).data ?? []
  const archive = useArchive()
  if (archives.length === 0) return null
  return (
    <select
      className="input archive-picker"
      aria-label="Log or archive"
      value={archive ?? ''}
      onChange={({ target }) => showArchive(target.value || undefined)}
    >
      <option value="">The present log</option>
      {archives.map(({ name, at }) => (
        <option key={name} value={name}>
          Archive of {dateTime(at)}
        </option>
      ))}
    </select>
  )
}

export function ArchiveNotice() {
  if (!useArchive()) return null
  const back = (
    <Button size="small" onClick={() => showArchive(undefined)}>
      Back to the present log
    </Button>
  )
  return (
    <section className="archive-notice" aria-label="Archive">
      <Callout tone="neutral" action={back}>
        This is an archive, and it is read-only. You can search, verify and export it.
      </Callout>
    </section>
  )
}
