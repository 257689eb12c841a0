import { commands, EventEmitter, type TextDocumentContentProvider, Uri, workspace } from 'vscode'
import type { Host } from '../host/host.ts'

export const REPORT_SCHEME = 'countersign-report'

/** The report of a run or a change, as a Markdown document that is written nowhere. */
export class Reports implements TextDocumentContentProvider {
  readonly #host: Host
  readonly #changed = new EventEmitter<Uri>()
  readonly onDidChange = this.#changed.event

  constructor(host: Host) {
    this.#host = host
  }

  async provideTextDocumentContent({ authority, query: id }: Uri): Promise<string> {
    return (await this.#host.call(authority === 'run' ? 'run/report' : 'change/report', { id })).markdown
  }

  async open(of: 'run' | 'change', id: string): Promise<void> {
    const uri = Uri.from({
      scheme: REPORT_SCHEME,
      authority: of,
      path: `/Report of ${of} ${id.slice(0, 8)}.md`,
      query: id,
    })
    // The preview would show a refusal as a missing file.
    await this.provideTextDocumentContent(uri)
    await workspace.openTextDocument(uri)
    this.#changed.fire(uri)
    await commands.executeCommand('markdown.showPreview', uri)
  }
}
