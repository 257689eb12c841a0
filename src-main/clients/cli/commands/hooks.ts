import { delimiter, relative, resolve } from 'node:path'
import type { Command } from 'commander'
import type { Output } from '../../../host/use-cases.ts'
import { followedUp } from '../await-follow-ups.ts'
import { examples, readInputText } from '../options.ts'
import { withProgress } from '../progress.ts'
import { fallsShort, type Required, requireOption } from '../requirement.ts'
import { inSession, openTrusting, type Session } from '../session.ts'
import { addStopHooks } from '../stop-hook.ts'
import { plain } from '../terminal.ts'
import { verdictText } from '../verdict-text.ts'

interface HookOptions {
  dir?: string
  require?: Required
}

const dirHelp = "the project's folder; by default the one that the current folder is part of"

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

/** By its full path, since an editor's git seldom has the terminal's PATH. */
const hookCommand = (name: string, required: Required | undefined) =>
  [process.execPath, process.argv[1]!, 'hooks', 'run', name, ...(required ? ['--require', required] : [])]
    .map(quoted)
    .join(' ')

const folderOf = async ({ call }: Session, dir: string | undefined) =>
  dir === undefined ? call('project.find', { path: process.cwd() }) : resolve(dir)

function editText(done: string, { files, notes }: Output<'hook.install'>): string {
  return plain([`${done} ${files.map((file) => relative('.', file)).join(' and ')}.`, ...notes].join('\n'))
}

/** git puts its own programs first on a hook's PATH, and results are reused only under the PATH that they had. */
function dropGitFromPath(): void {
  const { PATH = '', GIT_EXEC_PATH } = process.env
  if (PATH.startsWith(GIT_EXEC_PATH + delimiter)) process.env.PATH = PATH.slice(PATH.indexOf(delimiter) + 1)
}

function addGitHook(run: Command, hook: 'pre-commit' | 'pre-push'): void {
  run
    .command(hook)
    .addOption(requireOption())
    .action(async (options: HookOptions, command: Command) => {
      dropGitFromPath()
      const indexFile = process.env.GIT_INDEX_FILE && resolve(process.env.GIT_INDEX_FILE)
      const updates = hook === 'pre-push' ? await readInputText('-') : ''
      let stopped = true
      try {
        await inSession(command, async (session) => {
          const json = await withProgress(session, () =>
            session.call('hook.prove', { path: process.cwd(), hook, indexFile, updates }),
          )
          if (options.require === 'unchanged')
            for (const [at, change] of json.changes.entries())
              if (change.status !== 'applied') json.changes[at] = await followedUp(session, change, options)
          const verdicts = await Promise.all(json.changes.map((change) => verdictText(session, change)))
          // One that is applied has been through the gate, with whatever approvals its verdict needed.
          const open = json.changes.filter(({ status }) => status !== 'applied')
          stopped = open.filter((change) => fallsShort(change, options.require)).length > 0
          return { json, text: [...json.notes.map(plain), ...verdicts].join('\n'), failed: stopped }
        })
      } finally {
        const action = hook.replace('pre-', '')
        if (stopped)
          console.error(`Countersign stopped the ${action}. "git ${action} --no-verify" skips its proof.`)
      }
    })
}

export function addHookCommands(program: Command): void {
  const hooks = program
    .command('hooks')
    .description('prove work whenever it is committed or pushed, or an agent says that it is done')
    .addHelpText('after', examples('hooks install pre-push', 'hooks remove pre-push'))

  hooks
    .command('install <name>')
    .description(
      'install pre-commit, pre-push or the stop hook of claude, codex, cursor, gemini or qwen, beside any hooks that are there',
    )
    .option('--dir <dir>', dirHelp)
    .addOption(requireOption())
    .addHelpText(
      'after',
      examples('hooks install pre-push', 'hooks install pre-commit --require proven', 'hooks install claude'),
    )
    .action((name: string, options: HookOptions, command: Command) =>
      inSession(command, async (session) => {
        const { path } = await openTrusting(session, await folderOf(session, options.dir))
        const json = await session.call('hook.install', {
          path,
          name,
          command: hookCommand(name, options.require),
        })
        return { json, text: editText(`Installed the ${name} hook in`, json) }
      }),
    )

  hooks
    .command('remove <name>')
    .description('remove a hook, and put back what was there')
    .option('--dir <dir>', dirHelp)
    .action((name: string, { dir }: HookOptions, command: Command) =>
      inSession(command, async (session) => {
        const json = await session.call('hook.remove', { path: await folderOf(session, dir), name })
        const text =
          json.files.length > 0
            ? editText(`Removed the ${name} hook from`, json)
            : `No ${name} hook is installed.`
        return { json, text }
      }),
    )

  const run = hooks.command('run', { hidden: true }).description('what an installed hook runs')
  addGitHook(run, 'pre-commit')
  addGitHook(run, 'pre-push')
  addStopHooks(run)
}
