import './policy.css'
import { ChevronDown, Download, Upload } from 'lucide-react'
import { useState } from 'react'
import type { PolicyVersion } from '../../src-main/core/decisions/policy.ts'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { saveText } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Segmented } from '../components/fields.tsx'
import { ago } from '../components/format.ts'
import { Menu, MenuItem } from '../components/menu.tsx'
import { PaneHeader } from '../components/page.tsx'
import { Split } from '../components/split.tsx'
import { Callout, Loaded } from '../components/states.tsx'
import { Tabs } from '../components/tabs.tsx'
import { useProject, useRefusal } from '../shell/session.ts'
import { edited, imported, rolledBack, withoutOverride } from './candidates.ts'
import { History } from './history.tsx'
import { PolicyForm } from './policy-form.tsx'
import { type Candidate, SimulationDialog } from './simulation-dialog.tsx'
import { policyJson, type Scope, usePolicyDraft } from './store.ts'
import { TryBox } from './try-box.tsx'

const tabs = [
  { value: 'rules', label: 'Rules' },
  { value: 'history', label: 'History' },
] as const

const scopes = [
  { value: 'default', label: 'Default' },
  { value: 'project', label: 'This project' },
] as const

interface Policies {
  project: Project | null
  standard: PolicyVersion
  /** The project's own policy, if it has one. */
  override: PolicyVersion | null
}

type Propose = (candidate: Candidate) => void

function ScopeNote({
  project,
  standard,
  override,
  scope,
  propose,
}: Policies & { scope: Scope; propose: Propose }) {
  const refusal = useRefusal('edit_policy')
  if (!project || (scope === null && !override)) return null
  if (scope === null)
    return <Callout tone="warn">{project.name} has its own policy, so the default does not reach it.</Callout>
  if (!override)
    return (
      <Callout tone="accent">
        {project.name} follows the default. {!refusal && 'Saving here gives it its own policy.'}
      </Callout>
    )
  const follow = (
    <Button size="small" refusal={refusal} onClick={() => propose(withoutOverride(scope, standard))}>
      Follow the default…
    </Button>
  )
  return (
    <Callout tone="accent" action={follow}>
      {project.name} has its own policy, in place of the default.
    </Callout>
  )
}

function Transfer({ scope, inForce, propose }: { scope: Scope; inForce: PolicyVersion; propose: Propose }) {
  async function choose() {
    const file = await call('desktop.openText', { kind: 'Policy', extensions: ['yaml', 'yml', 'json'] })
    if (file) propose(imported(scope, file))
  }
  const trigger = (
    <Button icon={Download}>
      Export <ChevronDown />
    </Button>
  )
  return (
    <>
      <Button icon={Upload} refusal={useRefusal('edit_policy')} onClick={choose}>
        Import…
      </Button>
      <Menu trigger={trigger}>
        <MenuItem onSelect={() => saveText('countersign-policy.yaml', inForce.yaml)}>
          Version {inForce.version} as YAML
        </MenuItem>
        <MenuItem onSelect={() => saveText('countersign-policy.json', policyJson(inForce.policy))}>
          Version {inForce.version} as JSON
        </MenuItem>
      </Menu>
    </>
  )
}

function PolicyView(policies: Policies) {
  const { project, standard, override } = policies
  const drafts = { default: usePolicyDraft(null), project: usePolicyDraft(project?.id ?? null) }
  const startsOnProject = drafts.project.value || (override && !drafts.default.value)
  const [chosen, setChosen] = useState<'default' | 'project'>(startsOnProject ? 'project' : 'default')
  const [tab, setTab] = useState<'rules' | 'history'>('rules')
  const [candidate, setCandidate] = useState<Candidate | null>(null)
  const scope = chosen === 'project' && project ? project.id : null
  const inForce = (scope !== null && override) || standard
  const { version, actor, at } = inForce

  const tryBox = tab === 'rules' ? <TryBox scope={scope} inForce={inForce.policy} /> : null
  return (
    <div className="fill">
      <PaneHeader title="Policy">
        {project && <Segmented label="Scope" options={scopes} value={chosen} onChange={setChosen} />}
        <p className="grow clip muted">
          {at ? `Version ${version}, saved by ${actor} ${ago(at)}` : 'The built-in default'}
        </p>
        <Transfer scope={scope} inForce={inForce} propose={setCandidate} />
      </PaneHeader>
      <Tabs label="Policy" tabs={tabs} value={tab} onChange={setTab}>
        <Split name="the try box" side="right" size={320} minSize={260} aside={tryBox}>
          {tab === 'rules' ? (
            <PolicyForm
              scope={scope}
              inForce={inForce}
              onSubmit={(text) => setCandidate(edited(scope, text, drafts[chosen].saved))}
            >
              <ScopeNote {...policies} scope={scope} propose={setCandidate} />
            </PolicyForm>
          ) : (
            <History
              scope={scope}
              inForce={inForce}
              onRollBack={(to) =>
                setCandidate(
                  to.cleared && scope !== null ? withoutOverride(scope, standard) : rolledBack(scope, to),
                )
              }
            />
          )}
        </Split>
      </Tabs>
      {candidate && (
        <SimulationDialog
          scope={scope}
          inForce={inForce}
          candidate={candidate}
          onClose={() => setCandidate(null)}
        />
      )}
    </div>
  )
}

export default function PolicyPane() {
  const project = useProject()
  const standard = useQuery('policy.show', {})
  const governing = useQuery('policy.show', { projectId: project?.id })
  return (
    <Loaded query={standard}>
      {(loaded) => (
        <Loaded query={governing}>
          {(own) => <PolicyView project={project} standard={loaded} override={own.projectId ? own : null} />}
        </Loaded>
      )}
    </Loaded>
  )
}
