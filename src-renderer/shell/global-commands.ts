import { proposePatchFile } from '../changes/store.ts'
import { showSurface } from '../review/store.ts'
import { proveMyChanges } from '../work/prove.ts'
import { useCommand } from './commands.ts'
import { goTo, showAuditDialog } from './navigation.ts'
import { chooseProject, closeProject, openDemo, tourApprovals } from './projects.ts'
import { useProject, useRefusal } from './session.ts'
import { toggleTheme } from './theme.ts'

function compose(kind: 'newReview' | 'newTask') {
  showSurface({ kind })
  goTo('review')
}

/** The commands that work from every pane. */
export function useGlobalCommands(): void {
  const project = useProject()
  const mayRun = useRefusal('run') === null
  const mayPropose = useRefusal('propose') === null
  useCommand('proveWork', () => project && proveMyChanges(project), project !== null && mayRun)
  useCommand('openFolder', chooseProject)
  useCommand('openDemo', openDemo)
  useCommand('tour', tourApprovals)
  useCommand('closeProject', closeProject, project !== null)
  useCommand('newReview', () => compose('newReview'), project !== null)
  useCommand('newTask', () => compose('newTask'), project !== null)
  useCommand('toggleTheme', toggleTheme)
  useCommand('proposePatch', () => project && proposePatchFile(project.path), project !== null && mayPropose)
  useCommand('verifyLog', () => showAuditDialog('verify'))
  useCommand('exportLog', () => showAuditDialog('export'))
}
