import { isText, textOf } from '../../core/bytes.ts'
import type { CheckResult } from '../../core/check.ts'
import type { Workspace } from '../../core/ports.ts'
import type { SourceFile } from '../../core/project.ts'
import { importsOf, moduleName } from '../../languages/imports.ts'
import { failingFiles, isScript } from '../../proof/warm/suite.ts'
import { isRunnerConfig, isTestFile } from '../../runners/test-files.ts'
import type { Sources } from './edit.ts'

const FILE_BYTES = 300 * 1024
const TOTAL_BYTES = 1536 * 1024
const MOST_FILES = 600

/** Minified or generated, and so mended elsewhere. */
const isGenerated = (text: string) =>
  text.length / text.split('\n').length > 300 || /^\/\/# sourceMappingURL=/m.test(text)

/**
 * The text of the files that repair may edit, and of the failing tests. A project too large to take whole
 * gives the files that the failures name, then what the failing tests import, nearest first. Files outside
 * `scope` come last, and take at most half of the room before that.
 */
export async function readSources(
  workspace: Workspace,
  files: readonly SourceFile[],
  scope: ReadonlySet<string>,
  results: CheckResult,
): Promise<{ sources: Sources; testFiles: Sources }> {
  const scripts = files
    .filter(({ path, size }) => isScript(path) && size <= FILE_BYTES)
    .map(({ path }) => path)
  const byName = Map.groupBy(scripts, moduleName)
  const editable = new Set(scripts.filter((path) => !isTestFile(path) && !isRunnerConfig(path)))
  const messages = [...results.tests, ...results.loadErrors].map(({ message }) => message ?? '').join('\n')
  const named = new Set(messages.replaceAll('\\', '/').match(/[^\s(:]+(?=:\d)/g))
  const related = new Set([...scripts.filter((path) => named.has(path)), ...failingFiles(results)])
  const sources = new Map<string, string>()
  const testFiles = new Map<string, string>()
  let total = 0

  const inScope = [...editable].filter((path) => scope.has(path))
  for (const paths of [related, inScope, editable]) {
    for (const path of paths) {
      if (total > TOTAL_BYTES || sources.size >= MOST_FILES) break
      const halfFull = total > TOTAL_BYTES / 2 || sources.size >= MOST_FILES / 2
      if (halfFull && paths === related && editable.has(path) && !scope.has(path)) continue
      const bytes = sources.has(path) ? null : await workspace.read(path).catch(() => null)
      if (!bytes || !isText(bytes)) continue
      const text = textOf(bytes)
      for (const imported of importsOf(path, text).flatMap((name) => byName.get(name) ?? []))
        related.add(imported)
      if (isTestFile(path)) testFiles.set(path, text)
      if (!editable.has(path) || isGenerated(text)) continue
      sources.set(path, text)
      total += bytes.length
    }
  }
  return { sources, testFiles }
}
