import { window } from 'vscode'
import { problemOf } from '../host/process.ts'
import { program, saveKey, saveSetting } from '../host/settings.ts'
import { ask, confirm, httpAddress, pick, required, tell } from '../messages.ts'
import type { Command, Parts } from './parts.ts'

async function signInToTeam({ host, state, secrets }: Parts, url: string): Promise<void> {
  const token = await ask(
    `Your token for ${url}`,
    "You act as its owner. It is kept in VS Code's secret storage.",
    {
      password: true,
      validateInput: required('a token'),
    },
  )
  if (!token) return
  const { team, actor } = await host.call('team/connect', { url, token: token.trim() })
  await saveKey(secrets, 'teamTokens', team!.url, token.trim())
  await host.configure()
  await state.refresh()
  tell('info', `Connected to ${team?.url} as ${actor?.name}.`)
}

async function chooseActor({ host }: Parts): Promise<string | undefined> {
  const actors = await host.call('actor/list', {}).catch((error: unknown) => {
    if (problemOf(error) !== 'unauthenticated') throw error
    return []
  })
  if (actors.length === 0) return ask('Sign in', 'Your actor id.')
  return pick(
    'Act as',
    actors.map(({ id, name, roleLabel }) => ({ label: name, description: roleLabel, value: id })),
  )
}

export const sessionCommands = {
  async switchActor(parts) {
    const { host, state } = parts
    const { team } = await host.call('status', {})
    if (team) return signInToTeam(parts, team.url)
    const id = await chooseActor(parts)
    if (!id) return
    await host.call('actor/switch', { id }).catch(async (error: unknown) => {
      if (problemOf(error) !== 'passphrase_needed') throw error
      const passphrase = await ask(`Passphrase of ${id}`, 'It is not kept.', { password: true })
      if (passphrase) await host.call('actor/switch', { id, passphrase })
    })
    await state.refresh()
  },

  async connectTeam(parts) {
    const { team } = await parts.host.call('status', {})
    const url = await ask(
      "Connect to a team's server",
      "Its address. This computer's app and terminal will use it too.",
      {
        value: team?.url,
        validateInput: httpAddress,
      },
    )
    if (url) await signInToTeam(parts, url)
  },

  async disconnectTeam({ host, state, secrets }) {
    const { team } = await host.call('status', {})
    if (!team) return tell('info', "This computer is not connected to a team's server.")
    const detail =
      "This computer's app and terminal go back to its own store too, and your token is forgotten."
    if (!(await confirm(`Disconnect from ${team.url}?`, detail, 'Disconnect'))) return
    await host.call('team/disconnect', {})
    await saveKey(secrets, 'teamTokens', team.url, '')
    await state.refresh()
  },

  async chooseProgram({ host }) {
    const title = 'Choose the countersign program, or bin/countersign.js in a clone'
    const [file] = (await window.showOpenDialog({ title, openLabel: 'Use It' })) ?? []
    if (file?.fsPath === program()) await host.restart()
    else if (file) await saveSetting('path', file.fsPath)
  },

  restart: ({ host }) => host.restart(),

  showLog: ({ host }) => host.log.show(),

  refresh: ({ state }) => state.refresh(),
} satisfies Record<string, Command>
