import { OverviewRulerLane, ThemeColor, Uri, window } from 'vscode'

// The kinds differ in shape as well as in colour. A gutter icon can't take a theme's colour by name.
const looks = {
  'not-run': {
    shape: '<path d="M4.5 4.5l7 7m0-7l-7 7"/>',
    light: '#c72e0f',
    dark: '#f48771',
    ruler: 'error',
  },
  unnoticed: { shape: '<circle cx="8" cy="8" r="4"/>', light: '#a36a00', dark: '#e2b93d', ruler: 'warning' },
}

type MarkKind = keyof typeof looks

function icon(shape: string, stroke: string) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" ${stroke}>${shape}</svg>`
  return { gutterIconPath: Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`) }
}

function decoration(kind: MarkKind, stale: boolean) {
  const { shape, light, dark, ruler } = looks[kind]
  const stroke = (colour: string) =>
    stale
      ? 'stroke="#8b8b8b" stroke-width="1.4" stroke-dasharray="2 1.5"'
      : `stroke="${colour}" stroke-width="2" stroke-linecap="round"`
  return window.createTextEditorDecorationType({
    gutterIconSize: 'contain',
    light: icon(shape, stroke(light)),
    dark: icon(shape, stroke(dark)),
    overviewRulerLane: OverviewRulerLane.Center,
    overviewRulerColor: new ThemeColor(
      stale ? 'disabledForeground' : `editorOverviewRuler.${ruler}Foreground`,
    ),
  })
}

export const createMarkTypes = () =>
  (Object.keys(looks) as MarkKind[]).flatMap((kind) =>
    [false, true].map((stale) => ({ kind, stale, type: decoration(kind, stale) })),
  )
