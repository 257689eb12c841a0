import './editor.css'
import { editor, Uri } from 'monaco-editor/editor'
import 'monaco-editor/features/clipboard/register'
import 'monaco-editor/features/codicon/register'
import 'monaco-editor/features/diffEditor/register'
import 'monaco-editor/features/find/register'
import 'monaco-editor/features/hover/register'
import 'monaco-editor/features/linesOperations/register'
import 'monaco-editor/features/toggleTabFocusMode/register'
import 'monaco-editor/features/unicodeHighlighter/register'
import 'monaco-editor/features/wordOperations/register'
import 'monaco-editor/languages/definitions/register.all'
import { useLayoutEffect } from 'react'
import { tokenColour, useIsDark } from '../shell/theme.ts'
import { takeDiffWorker } from './diff-worker.ts'

self.MonacoEnvironment = { getWorker: takeDiffWorker }

// Monaco ends its worker with its last model, and each next diff would wait for a new one.
editor.createModel('')

// Monaco measures its font once, so the font has to be there first.
await document.fonts.load('12px "Plex Mono"')

export const editorOptions = {
  automaticLayout: true,
  fontFamily: getComputedStyle(document.body).getPropertyValue('--font-mono'),
  fontSize: 12,
  lineHeight: 19,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  padding: { top: 6, bottom: 6 },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  overviewRulerBorder: false,
  renderLineHighlightOnlyWhenFocus: true,
  renderValidationDecorations: 'on',
  fixedOverflowWidgets: true,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  renderFinalNewline: 'off',
  hideCursorInOverviewRuler: true,
  guides: { indentation: false },
} satisfies editor.IEditorOptions

/** Unchanged lines further than this from a change may be folded away. */
export const CONTEXT_LINES = 6

let models = 0

/** A model whose language follows from `path`. The caller disposes of it. */
export function createModel(text: string, path: string): editor.ITextModel {
  // JSON has no tokeniser without its language server, and JavaScript's reads it well.
  const language = /\.jsonc?$/.test(path) ? 'javascript' : undefined
  const model = editor.createModel(
    text,
    language,
    Uri.from({ scheme: 'inmemory', path: `/${models++}/${path}` }),
  )
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  })
  return model
}

const syntax = {
  'text-muted': ['comment', 'delimiter', 'metatag'],
  accent: ['keyword', 'tag', 'type.yaml'],
  good: ['string', 'attribute.value', 'string.yaml', 'string.html', 'string.sql', 'attribute.value.html'],
  warn: ['number', 'regexp', 'attribute.name'],
  sign: ['type', 'predefined'],
}

export function useEditorTheme(): void {
  const dark = useIsDark()
  useLayoutEffect(() => {
    const [added, removed] = dark ? ['#2ea05f', '#e5534b'] : ['#2fb463', '#f0574b']
    editor.defineTheme('countersign', {
      base: dark ? 'vs-dark' : 'vs',
      inherit: false,
      rules: [
        { token: '', foreground: tokenColour('text') },
        ...Object.entries(syntax).flatMap(([colour, tokens]) => {
          const foreground = tokenColour(colour)
          return tokens.map((token) => ({ token, foreground }))
        }),
      ],
      colors: {
        'editor.background': tokenColour('surface'),
        'editor.foreground': tokenColour('text'),
        'editorLineNumber.foreground': tokenColour('text-muted'),
        'editorLineNumber.activeForeground': tokenColour('text'),
        'editorWidget.background': tokenColour('raised'),
        'editorWidget.border': tokenColour('line-strong'),
        'editor.selectionBackground': `${tokenColour('accent')}38`,
        'diffEditor.insertedLineBackground': `${added}1a`,
        'diffEditor.insertedTextBackground': `${added}33`,
        'diffEditor.removedLineBackground': `${removed}17`,
        'diffEditor.removedTextBackground': `${removed}30`,
        'diffEditor.diagonalFill': tokenColour('line'),
        'diffEditor.border': tokenColour('line'),
        'diffEditor.unchangedRegionBackground': tokenColour('paper'),
        'diffEditor.unchangedRegionForeground': tokenColour('text-muted'),
        'diffEditor.unchangedRegionShadow': '#00000000',
        focusBorder: '#00000000',
      },
    })
    editor.setTheme('countersign')
  }, [dark])
}
