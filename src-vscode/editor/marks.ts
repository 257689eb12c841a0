import {
  CodeLens,
  type Disposable,
  EventEmitter,
  languages,
  MarkdownString,
  type TextDocument,
  window,
  workspace,
} from 'vscode'
import type { Change, FileMarks } from '../contract.ts'
import type { State } from '../state.ts'
import { asMarkdown, messageOf, oneLine, paragraphs } from '../text.ts'
import { coalesced } from '../timing.ts'
import type { Diffs } from './diffs.ts'
import { createMarkTypes } from './gutter-icons.ts'
import { digestOfText, movedLines } from './moved-lines.ts'
import { REVISION_SCHEME, sideAt } from './revision-uri.ts'

type Placed = { change: Change; marks: FileMarks['marks']; stale: boolean } | null

const staleNote = 'Stale: the code has been edited since it was proved. Prove it again.'

/** Marks what the tests did not see: in the user's own editors for their work, and in the diff of any change. */
export function showMarks(state: State, diffs: Diffs): Disposable[] {
  const types = createMarkTypes()
  const lensesChanged = new EventEmitter<void>()
  const provedTexts = new WeakMap<FileMarks, string>()
  const marksOfChanges = new WeakMap<Change, FileMarks[]>()

  async function inOwnFile(document: TextDocument): Promise<Placed> {
    const folder = state.folderHolding(document.uri)
    const file = folder?.work?.marks.find(({ path }) => path === folder.pathOf(document.uri))
    if (!folder?.work || !file) return null
    const { change, outdated } = folder.work
    if (digestOfText(document.getText()) === file.textDigest)
      return { change, marks: file.marks, stale: outdated }
    if (!provedTexts.has(file))
      provedTexts.set(file, (await diffs.fileOf({ ...change, path: file.path }))?.after ?? '')
    const places = movedLines(provedTexts.get(file)!, document.getText())
    const marks = file.marks.flatMap((mark) =>
      places.has(mark.line) ? { ...mark, line: places.get(mark.line)! } : [],
    )
    return { change, marks, stale: true }
  }

  async function marksIn(document: TextDocument): Promise<Placed> {
    if (!workspace.getConfiguration('countersign').get('showMarks')) return null
    const side = sideAt(document.uri)
    if (!side) return inOwnFile(document)
    const change = state.changeWithId(side.id)
    if (side.side === 'before' || change?.digest !== side.digest) return null
    if (!marksOfChanges.has(change))
      marksOfChanges.set(change, await state.host.call('change/marks', { id: change.id }))
    const file = marksOfChanges.get(change)!.find(({ path }) => path === side.path)
    return file ? { change, marks: file.marks, stale: false } : null
  }

  async function placed(document: TextDocument): Promise<Placed> {
    const found = await marksIn(document).catch((error: unknown) =>
      state.host.log.appendLine(messageOf(error)),
    )
    return found ? { ...found, marks: found.marks.filter(({ line }) => line <= document.lineCount) } : null
  }

  const draw = coalesced(async () => {
    lensesChanged.fire()
    for (const editor of window.visibleTextEditors) {
      const found = await placed(editor.document)
      for (const { kind, stale, type } of types) {
        const marks = found?.stale === stale ? found.marks.filter((mark) => mark.kind === kind) : []
        const decorations = marks.map(({ line, text }) => ({
          range: editor.document.lineAt(line - 1).range,
          hoverMessage: new MarkdownString(asMarkdown(paragraphs(stale && staleNote, text))),
        }))
        editor.setDecorations(type, decorations)
      }
    }
  }, 100)

  async function provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    const found = await placed(document)
    if (!found) return []
    return found.marks
      .filter(({ kind }) => kind === 'differs')
      .map(
        ({ line, text }) =>
          new CodeLens(document.lineAt(line - 1).range, {
            title: oneLine(found.stale ? `Stale: ${text}` : text),
            command: 'countersign.why',
            arguments: [{ change: found.change }],
          }),
      )
  }

  return [
    ...types.map(({ type }) => type),
    languages.registerCodeLensProvider([{ scheme: 'file' }, { scheme: REVISION_SCHEME }], {
      onDidChangeCodeLenses: lensesChanged.event,
      provideCodeLenses,
    }),
    state.onChange(draw),
    window.onDidChangeVisibleTextEditors(draw),
    workspace.onDidChangeTextDocument(({ document }) => state.folderHolding(document.uri)?.work && draw()),
    workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('countersign.showMarks') && draw(),
    ),
  ]
}
