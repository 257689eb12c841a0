import { textOf } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
import { marker, valuesBehind } from '../../secrets/markers.ts'
import type { WorkstationContext } from '../context.ts'

const anyMarker = /__SECRET_\d\w*|SECRET_\d[0-9a-f]{9}_*/g

/** Text that was edited from a masked diff, with each secret back in its marker's place. `edit` is the real file. */
export async function unmasked(
  { gate }: WorkstationContext,
  change: Change,
  edit: FileEdit,
  text: string,
): Promise<string> {
  if (!text.match(anyMarker)) return text
  const diff = await gate('change.diff', { id: change.id, revision: change.revision })
  const { before, after } = diff.find(({ path }) => path === edit.path) ?? {}
  const real = [edit.base, edit.next].map((bytes) => (bytes ? textOf(bytes) : ''))
  const values = new Map(
    [before, after].flatMap((masked, side) => {
      const lines = real[side]!.split('\n')
      return (masked ?? '').split('\n').flatMap((line, index) => valuesBehind(line, lines[index] ?? '') ?? [])
    }),
  )
  const restored = text.replace(marker, (found) => values.get(found) ?? found)
  const damaged = restored.match(anyMarker)?.find((found) => !real.some((side) => side.includes(found)))
  if (!damaged) return restored
  throw new Refusal(
    'invalid',
    `${damaged} in ${edit.path} stands for no secret in that file. Keep each marker as it was shown, or replace the whole of it.`,
  )
}
