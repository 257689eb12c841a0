import { useQuery } from '../bridge/use-query.ts'
import { shortHash } from '../components/format.ts'

/** Names a project by its id, given the projects that the log knows. */
export function useProjectNames(
  projects: { id: string; name: string | null }[] = [],
): (id: string) => string {
  // A project has a name in the log only once it has a change.
  const recent = useQuery('project.recent', {}, { on: 'never' }).data ?? []
  return (id) =>
    [...projects, ...recent].find((project) => project.id === id && project.name)?.name ?? shortHash(id)
}
