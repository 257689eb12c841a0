import type { AuditEvent } from '../../src-main/core/audit/audit-event.ts'
import { actorName } from '../../src-main/core/audit/people.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { useQuery } from '../bridge/use-query.ts'
import { shortHash } from '../components/format.ts'

/** What to call the projects and people of a log. Those that share a name are told apart. */
export interface Names {
  project: (id: string) => string
  /** Whoever has this id now. */
  person: (id: string) => string
  actorOf: (event: AuditEvent) => string
}

export function useNames(facets: RequestOutput<'audit.facets'> | undefined): Names {
  const { projects = [], people = [] } = facets ?? {}
  // A team's server knows a project's name only once it has a change.
  const recent = useQuery('project.recent', {}, { on: 'never' }).data ?? []
  const nameOf = (id: string) =>
    [...projects, ...recent].find((project) => project.id === id && project.name)?.name
  const parentOf = (id: string) =>
    recent
      .find((project) => project.id === id)
      ?.path.split(/[\\/]/)
      .at(-2)

  function project(id: string): string {
    const name = nameOf(id)
    if (!name) return shortHash(id)
    const namesakes = projects.filter((other) => other.id !== id && nameOf(other.id) === name)
    if (namesakes.length === 0) return name
    const parent = parentOf(id)
    const tells = parent && namesakes.every((other) => parentOf(other.id) !== parent)
    return tells ? `${parent}/${name}` : `${name} (${shortHash(id)})`
  }

  const distinct = (name: string, id: string) =>
    people.some((other) => other.id !== id && other.name === name) ? `${name} (${id})` : name

  return {
    project,
    person: (id) => distinct(people.find((person) => person.id === id)?.name ?? id, id),
    actorOf: (event) => distinct(actorName(people, event), event.actor),
  }
}
