import { setImmediate } from 'node:timers/promises'
import { visible } from '../wording.ts'
import { type Block, diffLines } from './blocks.ts'

const CHUNK_LENGTH = 200_000

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#d9dde3, #363c46); --soft: light-dark(#f3f5f7, #20252d);
  --quiet: light-dark(#566070, #9ea8b6); --good: light-dark(#e4f4e8, #15301e); --bad: light-dark(#fce9e7, #3e1c1a) }
body { font: 14px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2.5rem auto; padding: 0 1.5rem;
  overflow-wrap: anywhere }
h1 { font-size: 1.8rem } h2 { margin-top: 2.6rem; border-bottom: 2px solid; padding-bottom: .25rem }
h3 { margin: 2rem 0 .6rem } h4 { margin: 1.1rem 0 .3rem; color: var(--quiet) }
h2, h3, h4 { break-after: avoid } tr { break-inside: avoid }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3rem .5rem; border-bottom: 1px solid var(--line);
  white-space: pre-wrap }
th { color: var(--quiet); font-weight: 600 } thead th { background: var(--soft) } tbody th { width: 20% }
.callout { padding: .55rem .8rem; border-left: 4px solid } .good { border-color: #2c8a4a } .bad { border-color: #c8372d }
.good, .added { background: var(--good) } .bad, .removed { background: var(--bad) }
.diff { font: 12px/1.5 ui-monospace, monospace; border: 1px solid var(--line); white-space: pre-wrap; tab-size: 4 }
.diff div { padding: 0 .5rem } .file, .hunk { background: var(--soft); color: var(--quiet) }`

const OPENING = `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Countersign audit report</title><style>${STYLE}</style></head><body><main>\n`

const textTags = { title: 'h1', section: 'h2', heading: 'h3', label: 'h4', paragraph: 'p' }
const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** The only way that a block's text reaches the page. It is never put in an attribute. */
const element = (tag: string, text: string, attributes = '') =>
  `<${tag}${attributes}>${visible(text).replaceAll(/[&<>]/g, (character) => entities[character] ?? '')}</${tag}>`

function* htmlOf(block: Block): Generator<string> {
  switch (block.type) {
    case 'callout':
      return yield element('p', block.text, ` class="callout ${block.tone}"`)
    case 'facts':
      yield '<table>'
      for (const [label, value] of block.rows)
        yield `<tr>${element('th', label, ' scope="row"')}${element('td', value)}</tr>\n`
      return yield '</table>'
    case 'table':
      yield `<table><thead><tr>${block.columns.map(({ label, width }) => element('th', label, ` style="width:${width}%"`)).join('')}</tr></thead>\n`
      for (const row of block.rows) yield `<tr>${row.map((cell) => element('td', cell)).join('')}</tr>\n`
      return yield '</table>'
    case 'diff':
      yield '<div class="diff">'
      for (const { kind, text } of diffLines(block.text)) yield element('div', text, ` class="${kind}"`)
      return yield '</div>'
    default:
      yield element(textTags[block.type], block.text)
  }
}

/** One file with no script and nothing to fetch. */
export async function* htmlReport(blocks: AsyncIterable<Block>): AsyncGenerator<string> {
  let chunk = OPENING
  for await (const block of blocks) {
    for (const html of htmlOf(block)) {
      chunk += html
      if (chunk.length < CHUNK_LENGTH) continue
      yield chunk
      chunk = ''
      await setImmediate()
    }
    chunk += '\n'
  }
  yield `${chunk}</main></body></html>\n`
}
