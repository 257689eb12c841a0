// Recognises, in a failure's own words, something that is there for the user and was kept from the check.
import { access, constants } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import type { LoadError } from '../core/check.ts'
import type { Denial, Workspace } from '../core/ports.ts'
import { exists, pathInside } from '../platform/files.ts'
import type { PreparedProject } from '../sandbox/launch.ts'
import { ruleFor } from '../sandbox/profiles/access.ts'
import { unreachableService } from './diagnose.ts'
import { captures } from './text.ts'

const NOT_FOUND =
  /^.*(ENOENT|no such file or directory|cannot find module|EPERM|operation not permitted).*$/gim
const NOT_WRITTEN = {
  bubblewrap: /^.*read-only file system.*$/gim,
  seatbelt: /^.*operation not permitted.*$/gim,
}
const NOT_SET = /^.*(KeyError|\b(not set|unset|missing|required|not defined|must be set|NotPresent)\b).*$/gim

const linesWith = (pattern: RegExp, message: string) => message.match(pattern)?.slice(0, 20).join('\n') ?? ''

const pathsIn = (text: string) => captures(text, /['"‘]([^'"‘’\n]+)['"’]/g, /(?<!\S)((?:\.\.?)?\/[^\s:'"]+)/g)

const isWritable = (path: string) =>
  access(path, constants.W_OK).then(
    () => true,
    () => false,
  )

async function missingFile(
  { root, rules }: PreparedProject,
  workspace: Workspace,
  { file, message }: LoadError,
): Promise<Denial | null> {
  const edited = (await workspace.edits()).map(({ path }) => join(workspace.root, path))
  const slot = join(workspace.top, '..', '..')
  const paths = pathsIn(linesWith(NOT_FOUND, message)).flatMap((path) => [
    resolve(workspace.root, path),
    // An import is relative to its file, and may leave its ending out.
    ...(file && path.startsWith('.')
      ? ['', '.js'].map((end) => resolve(workspace.root, dirname(file), path + end))
      : []),
  ])
  for (const path of paths) {
    const rule = ruleFor(path, rules)
    if (pathInside(slot, path) !== null) {
      const real = resolve(root, relative(workspace.root, path))
      const isEdited = edited.some((each) => pathInside(path, each) !== null)
      if (!isEdited && !(await exists(path)) && (await exists(real)))
        return { cause: 'copy', detail: `The copy does not hold ${real}.` }
    } else if (rule?.access === 'hidden' && rule.path !== path && (await exists(path)))
      return {
        cause: 'sandbox',
        detail: `The sandbox hides ${path}. Add it to the readable paths in the project's check settings.`,
      }
  }
  return null
}

async function refusedWrite({ root, sandbox }: PreparedProject, message: string): Promise<string | null> {
  for (const path of sandbox === 'none' ? [] : pathsIn(linesWith(NOT_WRITTEN[sandbox], message))) {
    if (path.includes('/') && (await isWritable(dirname(resolve(root, path)))))
      return `The sandbox keeps checks from changing ${path}.`
  }
  return null
}

function withheldVariable({ env }: PreparedProject, message: string): string | null {
  const names = captures(linesWith(NOT_SET, message), /\b([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)\b/g)
  const name = names.find((each) => each in process.env && !(each in env))
  return name
    ? `Checks are not given the variable ${name}. Pass it on in the project's check settings.`
    : null
}

/** `workspace` must hold the files that the failure came from. */
export async function denialIn(
  project: PreparedProject,
  workspace: Workspace,
  failure: LoadError,
): Promise<Denial | null> {
  const isOffline = project.sandbox !== 'none' && !project.settings.allowNetwork
  const detail =
    withheldVariable(project, failure.message) ||
    (isOffline && unreachableService({ tests: [], loadErrors: [failure], output: '', exitCode: 1 })) ||
    (await refusedWrite(project, failure.message))
  return detail ? { cause: 'sandbox', detail } : missingFile(project, workspace, failure)
}
