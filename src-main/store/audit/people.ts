import type { Person } from '../../core/audit/people.ts'
import type { Db } from '../schema.ts'
import { wordsOf } from './search-terms.ts'

/** Also those who have been removed, since the log still names them. */
export async function listPeople(db: Db): Promise<Person[]> {
  const rows = await db.selectFrom('actors').select(['id', 'name', 'demo']).orderBy('id').execute()
  return rows.map(({ id, name, demo }) => ({ id, name, demo: demo === 1 }))
}

/** The ids of the people whose name, and not their id, has a word that begins with `word`. */
export function peopleCalled(people: readonly Person[], word: string, search: readonly string[]): string[] {
  const holds = (text: string) => wordsOf(text).some((each) => each.startsWith(word))
  return (
    people
      // "demo" alone is far more likely to mean the demo project.
      .filter(({ id, name, demo }) => holds(name) && !holds(id) && (!demo || search.includes(id)))
      .map(({ id }) => id)
  )
}
