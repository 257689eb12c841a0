import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isText, sha256 } from '../core/bytes.ts'
import { analyseFile, type FileAnalysis } from './analyse-file.ts'
import { isHtml, isLintedScript, roleOf } from './file-kinds.ts'
import { problemsOf } from './linters/diagnostics.ts'
import { inlineScripts } from './linters/html.ts'
import { runOxlint } from './linters/oxlint.ts'

/** By path. `hash` is that of the bytes that were read. */
export type Analyses = Map<string, FileAnalysis & { hash: string }>

const decoder = new TextDecoder()

/** A file may have gone since the scan. */
function read(file: string): Buffer | null {
  try {
    return readFileSync(file)
  } catch {
    return null
  }
}

/** `scratch` is an empty folder for the job's own files. */
export async function analyseFiles(root: string, paths: string[], scratch: string): Promise<Analyses> {
  const linted = paths.filter((path) => roleOf(path) !== 'foreign')
  const pageScripts = new Map<string, { file: string; code: string }>()
  for (const path of linted.filter(isHtml)) {
    const code = inlineScripts(decoder.decode(read(join(root, path)) ?? undefined))
    const file = join(scratch, `page-${pageScripts.size}.js`)
    if (code === null) continue
    writeFileSync(file, code)
    pageScripts.set(path, { file, code })
  }
  const scripts = [...linted.filter(isLintedScript), ...[...pageScripts.values()].map(({ file }) => file)]
  const diagnostics = await runOxlint(root, scripts, scratch)

  function oxlintProblems(path: string, bytes: Buffer, text: string) {
    const page = pageScripts.get(path)
    const found = diagnostics.get(page?.file ?? join(root, path))
    if (!found || !isText(bytes)) return []
    if (!page) return problemsOf(found, path, bytes, text)
    // A page's scripts are linted as one, without those that it loads.
    return problemsOf(found, path, Buffer.from(page.code), page.code).filter(
      ({ rule }) => rule !== 'no-undef' && rule !== 'syntax-error',
    )
  }

  const analyses: Analyses = new Map()
  for (const path of paths) {
    const bytes = read(join(root, path))
    if (!bytes) continue
    const text = decoder.decode(bytes)
    const analysis = await analyseFile(path, text, oxlintProblems(path, bytes, text), scratch)
    analyses.set(path, { ...analysis, hash: sha256(bytes) })
  }
  return analyses
}
