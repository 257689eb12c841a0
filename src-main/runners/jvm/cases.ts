// From a class and a method to a test's file and name, and back.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { LoadError, TestResult } from '../../core/check.ts'
import type { ProjectFiles, Selection } from '../adapter.ts'
import type { RawTest } from '../reading.ts'
import { escapeRegExp } from '../text.ts'
import { classOf, jvmSources } from './language.ts'

export interface JvmCase extends Pick<RawTest, 'name' | 'status' | 'message'> {
  /** With its package, and `$` before each nested class. */
  classname: string
  /** A path in the module that ran it, relative to the project. */
  near: string
}

/** What JUnit and the build tools call a failure of the class itself, such as in its set-up. */
const wholeClass = /^(|initializationError|executionError|classMethod|<(before|after)All>)$/

const frameworkFrames =
  /^\s+at (\S*\/)?(org\.(junit|gradle|testng|apache\.maven)|worker\.org|jdk|java|sun)\..*\n?/gm

function sharedDepth(a: string, b: string): number {
  const others = b.split('/')
  return a.split('/').findIndex((part, at) => part !== others[at])
}

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** Reports name no source file, and two modules may each have a class of one name. */
function sourceFinder({ root, files }: ProjectFiles): (outer: string, near: string) => string | null {
  const sources = files.filter((file) => jvmSources.test(file))
  const byClass = Map.groupBy(sources, classOf)
  const texts = new Map<string, string>()
  const read = (file: string) => texts.get(file) ?? texts.set(file, textOf(join(root, file))).get(file) ?? ''

  return (outer, near) => {
    const parts = outer.split('.')
    const name = parts.at(-1) ?? ''
    const nearest = (found: string[]) =>
      found.toSorted((a, b) => sharedDepth(b, near) - sharedDepth(a, near))[0]
    const inPlace = byClass.get(name)?.filter((file) => `/${file}`.includes(`/${parts.join('/')}.`)) ?? []
    if (inPlace.length > 0) return nearest(inPlace) ?? null
    // A file may hold a second class, and Kotlin's folders need not follow its packages.
    const declares = new RegExp(`\\b(class|object) ${escapeRegExp(name)}\\b`)
    const packageOf = (file: string) => /^package ([\w.]+)/m.exec(read(file))?.[1] ?? ''
    const declaring = sources.filter(
      (file) =>
        /test/i.test(file) && declares.test(read(file)) && packageOf(file) === parts.slice(0, -1).join('.'),
    )
    return nearest(declaring) ?? null
  }
}

/** Names a test `Class > Nested > method[row]`, whichever tool and version of JUnit ran it. */
export function caseReader(project: ProjectFiles): (test: JvmCase) => RawTest | LoadError {
  const find = sourceFinder(project)
  const found = new Map<string, string | null>()
  return ({ classname, name, near, status, message: trace }) => {
    const message = trace?.replace(frameworkFrames, '')
    const [outer = '', ...nested] = classname.split('$')
    const key = `${outer} ${near}`
    if (!found.has(key)) found.set(key, find(outer, near))
    const file = found.get(key) ?? null
    const isClass = wholeClass.test(name) || name === classname
    if (isClass && status === 'failed') return { file, message: `${classname}: ${message ?? 'failed'}` }
    const method = isClass ? '' : name.replace(/^([^([{]+)(\([\w$.,[\] ]*\)|\{[\w$.,[\] ]*\})(?=\[|$)/, '$1')
    const titles = [file ? outer.split('.').at(-1) : outer, ...nested, method]
    return { name: titles.filter(Boolean).join(' > '), file, status, message }
  }
}

/** A test's class, without its package, and a pattern for its method. Rows can't be run alone. */
export function methodOf({ name }: TestResult): { classname: string; method: string } {
  const titles = name.replace(/\[[^]*/, '*').split(' > ')
  const method = titles.length > 1 ? (titles.pop() ?? '') : ''
  return { classname: titles.join('$'), method: /^\w+\*?$/.test(method) ? method : '*' }
}

/** Classes are left out by their bare names, so one that shares a name with a wanted class stays in. */
export function skippedClasses(selection: Selection | null): string[] {
  const classes = (files: string[] = []) =>
    new Set(files.filter((file) => jvmSources.test(file)).map(classOf))
  return [...classes(selection?.skipped).difference(classes(selection?.wanted))]
}
