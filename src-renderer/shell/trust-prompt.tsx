import { useState } from 'react'
import type { Project } from '../../src-main/core/project.ts'
import { Button } from '../components/button.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Callout } from '../components/states.tsx'
import { setTrust } from './projects.ts'
import { SandboxWarning } from './sandbox-warning.tsx'
import { useRefusal } from './session.ts'
import { useTrustQuestion } from './trust-question.ts'

export function TrustPrompt({ project }: { project: Project }) {
  const [putOff, setPutOff] = useState(false)
  const refusal = useRefusal('run')
  const asking = !putOff && !refusal
  useTrustQuestion(asking)
  if (!asking) return null
  return (
    <Dialog
      title={`Trust ${project.name}?`}
      description="To prove a fix, Countersign runs this project’s own tests and scripts, in a copy of the folder. Until you trust it, its files are only read."
      onClose={() => setPutOff(true)}
    >
      <p className="output mono">{project.path}</p>
      {project.warning && <Callout tone="warn">{project.warning}</Callout>}
      <SandboxWarning />
      <footer className="row">
        <Button onClick={() => setTrust(project.path, false)}>Read only</Button>
        <Button variant="primary" onClick={() => setTrust(project.path, true)}>
          Trust and run checks
        </Button>
      </footer>
    </Dialog>
  )
}
