import { editor, MarkerSeverity } from 'monaco-editor/editor'
import type { Finding } from '../../src-main/core/finding.ts'

const markerSeverities = {
  critical: MarkerSeverity.Error,
  high: MarkerSeverity.Error,
  medium: MarkerSeverity.Warning,
  low: MarkerSeverity.Info,
}

export function markFindings(model: editor.ITextModel, findings: readonly Finding[]): void {
  const markers = findings.map((finding) => ({
    severity: markerSeverities[finding.severity],
    message: `${finding.message}\n${finding.why}`,
    source: finding.source,
    code: finding.rule,
    startLineNumber: finding.line,
    startColumn: finding.column,
    endLineNumber: finding.endLine,
    endColumn: finding.endColumn,
  }))
  editor.setModelMarkers(model, 'findings', markers)
}
