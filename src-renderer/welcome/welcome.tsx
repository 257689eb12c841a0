import './welcome.css'
import { FlaskConical, Folder, FolderOpen, Route, X } from 'lucide-react'
import { call } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { ago } from '../components/format.ts'
import { Keys } from '../components/keys.tsx'
import { Logo } from '../shell/logo.tsx'
import { chooseProject, openDemo, openProject, tourApprovals } from '../shell/projects.ts'
import { useRefusal } from '../shell/session.ts'

const steps = [
  ['Find', 'Analysis, test-guided repair and your model, if you set one, work in a copy of the project.'],
  ['Prove', 'Your own tests run on the exact bytes proposed. Nobody’s word is taken for it.'],
  ['Sign', 'A policy scores each change, says why, and decides who must approve it.'],
  ['Apply', 'Only then does your folder change. Undo is exact, and the log can be verified.'],
]

function Recent() {
  const recent = useQuery('project.recent', {})
  if (!recent.data?.length) return null
  return (
    <section className="stack tight">
      <h2 className="eyebrow">Recent projects</h2>
      <ul className="recent">
        {recent.data.slice(0, 6).map(({ name, path, openedAt }) => (
          <li key={path} className="row">
            <button type="button" className="row grow" onClick={() => void attempt(() => openProject(path))}>
              <Folder className="muted" />
              <strong>{name}</strong>
              <span className="grow clip muted small">{path}</span>
              <span className="muted small">{ago(openedAt)}</span>
            </button>
            <Button
              variant="quiet"
              size="small"
              icon={X}
              label={`Forget ${name}`}
              onClick={() => call('project.forget', { path }).then(recent.reload)}
            />
          </li>
        ))}
      </ul>
    </section>
  )
}

export function Welcome() {
  const refusal = useRefusal('run')
  return (
    <div className="scroll welcome">
      <div>
        <header>
          <p className="row wordmark">
            <Logo size={34} /> Countersign
          </p>
          <h1>
            Every fix proved by your tests,
            <br />
            and signed before it lands.
          </h1>
        </header>
        <div className="stack">
          <div className="row">
            <Button variant="primary" size="large" icon={FolderOpen} onClick={chooseProject}>
              Open folder…
            </Button>
            <Button size="large" icon={FlaskConical} refusal={refusal} onClick={openDemo}>
              Try the demo
            </Button>
            <Button size="large" icon={Route} refusal={refusal} onClick={tourApprovals}>
              Tour the approvals
            </Button>
          </div>
          <p className="muted">
            Or drop a folder here, or press <Keys command="openFolder" />. It works with no key and no
            network.
          </p>
        </div>
        <Recent />
        <ol className="welcome-steps">
          {steps.map(([name, text]) => (
            <li key={name}>
              <h2>{name}</h2>
              <p className="muted small">{text}</p>
            </li>
          ))}
        </ol>
      </div>
    </div>
  )
}
