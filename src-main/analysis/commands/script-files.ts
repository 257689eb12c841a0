import type { Sighting } from '../sighting.ts'
import {
  dockerfileCommands,
  jenkinsSteps,
  makeRecipes,
  packageScripts,
  type Script,
  yamlSteps,
} from './embedded-scripts.ts'
import { RUNS_UNKNOWN } from './interpreters.ts'
import { judgeScript, UNREADABLE } from './judge.ts'
import { destructiveSql } from './sql.ts'

const shellFile =
  /\.(sh|bash|zsh|ksh|command)$|(^|\/)(\.husky|\.githooks)\/[\w-]+$|(^|\/)\.(envrc|bashrc|zshrc|profile)$/i
const shellShebang = /^#![^\n]*\b(ba|z|da|k|a)?sh\b/
const windowsScript = /\.(bat|cmd|ps1)$/i

function scriptsIn(path: string, text: string): Script[] | Promise<Script[]> {
  if (shellFile.test(path) || shellShebang.test(text)) return [{ text, line: 1 }]
  if (/(^|\/)package\.json$/i.test(path)) return packageScripts(text)
  if (/(^|\/)(gnu)?makefile(\.(am|in))?$|\.(mk|make)$/i.test(path)) return makeRecipes(text)
  if (/(^|[/.])(docker|container)file(\.[\w-]+)?$/i.test(path)) return dockerfileCommands(text)
  if (/(^|\/)jenkinsfile$/i.test(path)) return jenkinsSteps(text)
  if (/\.ya?ml$/i.test(path) && !/lock\.ya?ml$/i.test(path)) return yamlSteps(text)
  if (!windowsScript.test(path)) return []
  // These are not shell, but a plain command in them reads the same.
  const lines = text
    .split('\n')
    .map((line, index) => ({ text: line.replaceAll('\\', '/').replace(/^\s*@/, ''), line: index + 1 }))
  return lines.filter((line) => /^\s*(?!rem\b)[a-z]/i.test(line.text))
}

/** The destructive commands and statements in a file, if it is of a kind that gets run. */
export async function destructiveInFile(path: string, content: string): Promise<Sighting[]> {
  const text = content.replaceAll('\r\n', '\n')
  if (/\.(sql|psql|cql|ddl)$/i.test(path)) return destructiveSql(text)
  const sightings: Sighting[] = []
  for (const script of await scriptsIn(path, text)) {
    for (const { line, endLine, key, ...rest } of await judgeScript(script.text)) {
      if ([UNREADABLE, RUNS_UNKNOWN].includes(rest.reason) && windowsScript.test(path)) continue
      // A package script stands on one line of its file, however many it has.
      const inFile = (at: number) => script.line + (script.name === undefined ? at - 1 : 0)
      sightings.push({
        ...rest,
        key: `${script.name ?? ''} ${key}`,
        line: inFile(line),
        endLine: inFile(endLine),
      })
    }
  }
  return sightings
}
