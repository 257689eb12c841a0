import { ThemeIcon } from 'vscode'
import type { State } from '../state.ts'
import { iconOf, type Node } from './tree.ts'

export function sessionNodes({ status }: State): Node[] {
  if (!status) return []
  const { actor, team, model } = status
  const nodes: Node[] = [
    {
      key: 'actor',
      label: actor?.name ?? 'Sign in…',
      description: actor ? `${actor.roleLabel}${actor.demo ? ', demo identity' : ''}` : '',
      icon: new ThemeIcon('account'),
      command: 'switchActor',
    },
    {
      key: 'team',
      label: team?.url ?? 'No team server',
      description: team ? (team.connected ? 'Connected' : 'Not connected') : '',
      tooltip: team?.problem ?? undefined,
      icon: iconOf(team && !team.connected ? 'bad' : 'neutral', 'organization'),
      command: 'connectTeam',
      offers: team ? ['team'] : [],
    },
    {
      key: 'model',
      label: model?.model ?? 'No model',
      description: model ? `${model.baseUrl}${model.hasKey ? '' : ', no key'}` : 'built-in engines only',
      icon: new ThemeIcon('hubot'),
      command: 'chooseModel',
    },
  ]
  // The host names the model only to an actor.
  return nodes.filter(({ key }) => actor || key !== 'model')
}
