// The part of the user's git settings that checks get. The rest may hold tokens, or name programs to run.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { askGit } from '../project/run-git.ts'

export type GitSetting = [key: string, value: string]

const PERSONAL = /^(user\.(name|email)|init\.defaultbranch)$/

const OF_REPOSITORY = [
  /^core\.(repositoryformatversion|filemode|ignorecase|symlinks|autocrlf|eol|precomposeunicode|excludesfile)$/,
  /^(core\.sparsecheckout(cone)?|index\.sparse|extensions\.(objectformat|refstorage))$/,
  /^(remote\..*\.(url|fetch)|branch\..*\.(remote|merge)|submodule\.(.*\.)?(url|active))$/,
]

export const isPersonal = ([key]: GitSetting): boolean => PERSONAL.test(key)

/** As they apply in `folder`. None without git. */
export async function gitSettingsOf(folder: string): Promise<GitSetting[]> {
  const listed = (await askGit(folder, ['config', '--null', '--list'])) ?? ''
  return listed.split('\0').flatMap((record): GitSetting[] => {
    const [key = '', value = 'true'] = record.split(/\n(.*)/s)
    if (![PERSONAL, ...OF_REPOSITORY].some((wanted) => wanted.test(key))) return []
    return [[key, value.replace(/^(https?:\/\/)[^/]*@/i, '$1')]]
  })
}

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

export function gitConfigText(settings: readonly GitSetting[]): string {
  const entries = settings.map(([key, value]) => {
    const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? []
    return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`
  })
  return entries.join('')
}

/** The user's own list of files to ignore in every repository. */
export function excludesFileOf(settings: readonly GitSetting[]): string {
  const named = settings.findLast(([key]) => key === 'core.excludesfile')?.[1]
  const standard = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore')
  return named?.replace(/^~(?=\/)/, homedir) ?? standard
}
