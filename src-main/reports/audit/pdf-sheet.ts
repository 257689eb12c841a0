// Pages, fonts and line breaking, for a layout that places every line itself.
import { createRequire } from 'node:module'
import { type Font, openSync } from 'fontkit'
import PdfDocument from 'pdfkit'
import { spelledOut, visible } from '../wording.ts'

export interface Style {
  font: keyof typeof fontFiles
  size: number
  colour: string
}

const fontFile = (name: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`)
const fontFiles = {
  body: fontFile('DejaVuSans'),
  bold: fontFile('DejaVuSans-Bold'),
  mono: fontFile('DejaVuSansMono'),
}

const A4 = { width: 595, height: 842 }
export const MARGIN = 46
export const WIDTH = A4.width - 2 * MARGIN
export const QUIET = '#566070'
const BOTTOM = A4.height - MARGIN - 12

export const lineHeight = ({ size }: Style): number => size * 1.4

export class Sheet {
  readonly document: PDFKit.PDFDocument
  y = MARGIN
  #pages = 0
  readonly #title: string
  readonly #fonts = Object.fromEntries(
    Object.entries(fontFiles).map(([name, file]) => [name, openSync(file)]),
  ) as Record<Style['font'], Font>

  constructor(title: string) {
    this.#title = title
    this.document = new PdfDocument({
      autoFirstPage: false,
      font: fontFiles.body,
      lang: 'en',
      info: { Title: title },
    })
    this.#turnPage()
  }

  #turnPage() {
    this.document.addPage({ size: 'A4', margin: 0 })
    this.y = BOTTOM + 16
    this.write(`${this.#title} · page ${++this.#pages}`, MARGIN, { font: 'body', size: 7, colour: QUIET })
    this.y = MARGIN
  }

  /** Turns the page unless `height` fits on this one, and says whether it did. */
  makeRoom(height: number): boolean {
    const full = this.y + height > BOTTOM && this.y > MARGIN
    if (full) this.#turnPage()
    return full
  }

  fill(height: number, colour: string, width = WIDTH): void {
    this.document.rect(MARGIN, this.y, width, height).fill(colour)
  }

  /** One of the lines that `wrap` gave, at the current height. */
  write(line: string, x: number, { font, size, colour }: Style): void {
    // By its file: under a second name, pdfkit would read the default font anew for every line.
    this.document
      .font(fontFiles[font])
      .fontSize(size)
      .fillColor(colour)
      .text(line, x, this.y + size * 0.12, { lineBreak: false })
  }

  /** A character that the font lacks is spelled by its code point, where it would otherwise be a blank box. */
  #printable(text: string, font: Font): string {
    return visible(text)
      .replaceAll('\t', '    ')
      .replaceAll(/[^\n -~]/gu, (character) =>
        font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0) ? character : spelledOut(character),
      )
  }

  /** Prose breaks at a space where it can; code breaks at the edge. */
  wrap(text: string, width: number, style: Style): string[] {
    const font = this.#fonts[style.font]
    const advance = (character: string) =>
      (font.glyphForCodePoint(character.codePointAt(0) ?? 0).advanceWidth * style.size) / font.unitsPerEm
    const lines: string[] = []
    for (const paragraph of this.#printable(text, font).split('\n')) {
      let line = ''
      let used = 0
      for (const character of paragraph) {
        if (used + advance(character) > width && character !== ' ') {
          const cut = (style.font !== 'mono' && line.lastIndexOf(' ') + 1) || line.length
          lines.push(line.slice(0, cut))
          line = line.slice(cut)
          used = Array.from(line, advance).reduce((sum, each) => sum + each, 0)
        }
        line += character
        used += advance(character)
      }
      lines.push(line)
    }
    return lines
  }
}
