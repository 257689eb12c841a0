import { z } from 'zod'
import { categories, severities } from '../../../core/finding.ts'
import { firstFew } from '../../../core/words.ts'
import { nearestTo } from '../editing/replace.ts'
import { findingAt, linesQuoted, placeOf } from '../findings.ts'
import type { ToolContext } from '../tool-context.ts'
import { defineTool, lineNumber, Mistake, noSuchFile } from './tool.ts'

const LONGEST_TEXT = 600

const slug = (text: string) =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.slice(0, 5)
    .join('-')

const failingNames = ({ editSession, findings }: ToolContext) => [
  ...findings.reproductions,
  ...(editSession.currentTests()?.tests ?? []).flatMap(({ name, status }) =>
    status === 'failed' ? [name] : [],
  ),
]

export const reportFinding = defineTool(
  'report_finding',
  'Report one problem. quote is the faulty code, copied exactly from that line. rule is a short name for its kind. test: the failing test that shows it.',
  z.object({
    path: z.string(),
    line: lineNumber.optional(),
    quote: z.string().trim().min(2),
    category: z.enum(categories).default('bug'),
    severity: z.enum(severities).default('medium'),
    message: z.string().trim().min(1),
    why: z.string().optional(),
    rule: z.string().optional(),
    test: z.string().trim().optional(),
  }),
  async ({ path, line, quote, category, severity, message, why = '', rule = '', test }, context) => {
    const { editSession, view, findings, modelSession } = context
    const current = await view.read(path)
    if (!current) throw await noSuchFile(context, path)
    // A finding points into the user's file, which edits in the workspace may have moved on from.
    const edit = (await editSession.workspace.edits()).find((edited) => edited.path === current.path)
    const original = edit ? await view.show(current.path, edit.base ?? new Uint8Array()) : current
    const places = linesQuoted(original.text, quote)
    const moved = linesQuoted(current.text, quote)
    const place = placeOf(places, line) ?? places[moved.indexOf(placeOf(moved, line) ?? 0)]
    if (place === undefined) {
      const nearest = nearestTo(current.text, quote)
      const elsewhere =
        places.length > 0
          ? ` It is at line ${firstFew(places.map(String))}.`
          : ` Quote one line exactly.${nearest ? ` The nearest are:\n${nearest}` : ''}`
      throw new Mistake(
        'dropped: its quote is not at that place',
        `Dropped: that quote is not at that place in ${path}.${elsewhere}`,
      )
    }
    const isShown = Boolean(test) && failingNames(context).some((name) => ` > ${name}`.endsWith(` > ${test}`))
    findings.add(
      findingAt(original, place, quote, {
        rule: `agent/${slug(rule) ?? category}`,
        category,
        severity,
        message: message.slice(0, LONGEST_TEXT),
        why: why.slice(0, LONGEST_TEXT),
        source: (await modelSession.model()).name,
        ...(!isShown && { unconfirmed: true }),
      }),
    )
    return {
      text:
        test && !isShown ? `Recorded as unconfirmed: no test named "${test}" was seen to fail.` : 'Recorded.',
      detail: `${severity} ${category} at line ${place}`,
    }
  },
)
