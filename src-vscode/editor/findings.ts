import {
  CodeAction,
  CodeActionKind,
  Diagnostic,
  DiagnosticSeverity,
  type Disposable,
  languages,
  Range,
  type Uri,
} from 'vscode'
import type { Finding } from '../contract.ts'
import type { Folder } from '../folder.ts'
import type { State } from '../state.ts'
import { oneLine } from '../text.ts'

export interface FoundIn {
  folder: Folder
  finding: Finding
}

const severities: Partial<Record<string, DiagnosticSeverity>> = {
  critical: DiagnosticSeverity.Error,
  high: DiagnosticSeverity.Error,
  low: DiagnosticSeverity.Information,
}

function diagnosticOf(finding: Finding) {
  const { line, column, endLine, endColumn, message, why, severity, rule, unconfirmed } = finding
  const fromZero = (place: number) => Math.max(0, place - 1)
  const range = new Range(fromZero(line), fromZero(column), fromZero(endLine), fromZero(endColumn))
  const claim = unconfirmed ? `Unconfirmed: ${message}` : message
  const text = why ? `${claim}\n${why}` : claim
  const diagnostic = new Diagnostic(range, text, severities[severity] ?? DiagnosticSeverity.Warning)
  return Object.assign(diagnostic, { source: 'Countersign', code: rule })
}

function quickFixes(diagnostic: Diagnostic, found: FoundIn): CodeAction[] {
  const { changeId, rule } = found.finding
  const offer = (title: string, command: string) =>
    Object.assign(new CodeAction(oneLine(`${title} (${rule})`), CodeActionKind.QuickFix), {
      diagnostics: [diagnostic],
      command: { title, command: `countersign.${command}`, arguments: [found] },
    })
  return [
    changeId ? offer('See the fix', 'seeFix') : offer('Hand it to the agent', 'fixFinding'),
    offer('Dismiss it…', 'dismissFinding'),
  ]
}

/** Lists the latest review's findings in Problems. */
export function showFindings(state: State): Disposable[] {
  const problems = languages.createDiagnosticCollection('countersign')
  const origins = new WeakMap<Diagnostic, FoundIn>()
  let shown = ''

  function draw() {
    // Setting them again would put each back on its line on disk, under the hands of someone who is typing.
    const wanted = JSON.stringify(state.folders.map(({ uri, findings }) => [uri.fsPath, findings]))
    if (wanted === shown) return
    shown = wanted
    problems.clear()
    problems.set(
      state.folders.flatMap((folder) =>
        folder.findings.map((finding): [Uri, Diagnostic[]] => {
          const diagnostic = diagnosticOf(finding)
          origins.set(diagnostic, { folder, finding })
          return [folder.fileAt(finding.path), [diagnostic]]
        }),
      ),
    )
  }

  return [
    problems,
    state.onChange(draw),
    languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions: (_document, _range, { diagnostics }) =>
          diagnostics.flatMap((one) => (origins.has(one) ? quickFixes(one, origins.get(one)!) : [])),
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  ]
}
