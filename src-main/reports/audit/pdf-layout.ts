import { type Block, type DiffLineKind, diffLines } from './blocks.ts'
import { lineHeight, MARGIN, QUIET, type Sheet, type Style, WIDTH } from './pdf-sheet.ts'

const INK = '#14181f'
const RULE = '#d9dde3'
const SOFT = '#f1f3f6'
const tones = { good: { edge: '#2c8a4a', fill: '#e4f4e8' }, bad: { edge: '#c8372d', fill: '#fce9e7' } }
const PADDING = 3
/** About 25 pages. */
const DIFF_LINES = 2000
/** A taller row may break across pages. */
const UNBROKEN_HEIGHT = 150

const body: Style = { font: 'body', size: 8, colour: INK }
const caption: Style = { font: 'bold', size: 8, colour: QUIET }
const mono: Style = { font: 'mono', size: 7.2, colour: INK }

/** `keep` is the room that it needs below, so that a heading never ends a page. */
const textLooks = {
  title: { style: { font: 'bold', size: 19, colour: INK }, above: 0, keep: 0 },
  section: { style: { font: 'bold', size: 14, colour: INK }, above: 20, keep: 130 },
  heading: { style: { font: 'bold', size: 10.5, colour: INK }, above: 14, keep: 70 },
  label: { style: caption, above: 6, keep: 50 },
  paragraph: { style: { ...body, size: 8.5 }, above: 2, keep: 0 },
} satisfies Record<string, { style: Style; above: number; keep: number }>

const diffFills: Record<DiffLineKind, string> = {
  file: SOFT,
  hunk: SOFT,
  added: tones.good.fill,
  removed: tones.bad.fill,
  context: '#fbfcfd',
}

interface Cell {
  text: string
  /** In percent. */
  width: number
  style: Style
}

function drawText(sheet: Sheet, type: keyof typeof textLooks, text: string) {
  const { style, above, keep } = textLooks[type]
  sheet.y += above
  sheet.makeRoom(lineHeight(style) + keep)
  for (const line of sheet.wrap(text, WIDTH, style)) {
    sheet.makeRoom(lineHeight(style))
    sheet.write(line, MARGIN, style)
    sheet.y += lineHeight(style)
  }
  if (type === 'section') sheet.fill(1, INK)
  sheet.y += type === 'section' ? 7 : 4
}

function drawRow(
  sheet: Sheet,
  cells: Cell[],
  options: { fill?: string; edge?: string; onNewPage?: () => void } = {},
) {
  let left = MARGIN + (options.edge ? 7 : PADDING)
  const columns = cells.map(({ text, width, style }) => {
    const [x, room] = [left, (WIDTH * width) / 100]
    left += room
    return { x, style, lines: sheet.wrap(text, room - 3 * PADDING, style) }
  })
  const strip = (height: number, draw?: () => void) => {
    if (options.fill) sheet.fill(height + 0.3, options.fill)
    if (options.edge) sheet.fill(height + 0.3, options.edge, 2.5)
    draw?.()
    sheet.y += height
  }
  const lineCount = Math.max(...columns.map(({ lines }) => lines.length))
  const height = lineHeight(body)
  if (sheet.makeRoom(Math.min(lineCount * height + 2 * PADDING, UNBROKEN_HEIGHT))) options.onNewPage?.()
  strip(PADDING)
  for (let index = 0; index < lineCount; index++) {
    if (sheet.makeRoom(height)) options.onNewPage?.()
    strip(height, () => columns.forEach(({ x, style, lines }) => sheet.write(lines[index] ?? '', x, style)))
  }
  strip(PADDING)
  if (!options.fill) sheet.fill(0.5, RULE)
}

function drawTable(sheet: Sheet, { columns, rows }: Extract<Block, { type: 'table' }>) {
  const drawHeader = () =>
    drawRow(
      sheet,
      columns.map(({ label, width }) => ({ text: label, width, style: caption })),
      { fill: SOFT },
    )
  drawHeader()
  for (const row of rows) {
    const cells = columns.map(({ width }, index) => ({ text: row[index] ?? '', width, style: body }))
    drawRow(sheet, cells, { onNewPage: drawHeader })
  }
}

function drawDiff(sheet: Sheet, diff: string) {
  let drawn = 0
  for (const { kind, text } of diffLines(diff)) {
    const style = kind === 'file' || kind === 'hunk' ? { ...mono, colour: QUIET } : mono
    // The sign stands in a gutter, so the rest of a wrapped line can't pass for a line of its own.
    const gutter = style === mono ? 1 : 0
    for (const [index, line] of sheet.wrap(text.slice(gutter), WIDTH - 18, style).entries()) {
      if (++drawn > DIFF_LINES)
        return drawText(
          sheet,
          'paragraph',
          'The diff is too long to print and stops here. The HTML report has all of it.',
        )
      sheet.makeRoom(lineHeight(style))
      sheet.fill(lineHeight(style) + 0.3, diffFills[kind])
      sheet.write(index === 0 ? text.slice(0, gutter) : '↪', MARGIN + PADDING, style)
      sheet.write(line, MARGIN + 13, style)
      sheet.y += lineHeight(style)
    }
  }
}

export function drawBlock(sheet: Sheet, block: Block): void {
  if (block.type === 'table') drawTable(sheet, block)
  else if (block.type === 'diff') drawDiff(sheet, block.text)
  else if (block.type === 'callout')
    drawRow(sheet, [{ text: block.text, width: 99, style: body }], tones[block.tone])
  else if (block.type === 'facts')
    for (const [label, value] of block.rows)
      drawRow(sheet, [
        { text: label, width: 22, style: caption },
        { text: value, width: 78, style: body },
      ])
  else return drawText(sheet, block.type, block.text)
  sheet.y += 5
}
