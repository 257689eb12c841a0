// The routes by which a policy comes into force. Each passes through the simulation first.
import type { PolicyVersion } from '../../src-main/core/decisions/policy.ts'
import { call } from '../bridge/call.ts'
import { toast } from '../components/toasts.tsx'
import type { Candidate } from './simulation-dialog.tsx'
import type { Scope } from './store.ts'

const announce = ({ version }: PolicyVersion) => toast(`Version ${version} of the policy is in force.`)

export const edited = (projectId: Scope, text: string, onSaved: () => void): Candidate => ({
  title: projectId === null ? 'Save the default policy?' : 'Save this project’s policy?',
  text,
  submit: 'Save policy',
  note: '',
  async save(replaces, note) {
    announce(await call('policy.set', { projectId, text, note, replaces }))
    onSaved()
  },
})

export const imported = (projectId: Scope, { name, text }: { name: string; text: string }): Candidate => ({
  title: `Import ${name}?`,
  text,
  submit: 'Import',
  note: `Imported ${name}.`,
  save: (replaces, note) => call('policy.set', { projectId, text, note, replaces }).then(announce),
})

export const rolledBack = (projectId: Scope, { version, yaml }: PolicyVersion): Candidate => ({
  title: `Roll back to version ${version}?`,
  text: yaml,
  submit: 'Roll back',
  save: (replaces) => call('policy.rollBack', { projectId, version, replaces }).then(announce),
})

export const withoutOverride = (projectId: string, { yaml }: PolicyVersion): Candidate => ({
  title: 'Have this project follow the default?',
  text: yaml,
  submit: 'Follow the default',
  save: (replaces) => call('policy.clearOverride', { projectId, replaces }).then(announce),
})
