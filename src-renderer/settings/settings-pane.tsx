import './settings.css'
import type { ComponentType } from 'react'
import { deferred } from '../components/deferred.tsx'
import { Page } from '../components/page.tsx'
import { type SettingsSection, showSettings, useNavigation } from '../shell/navigation.ts'
import { TeamSection } from '../team/team-section.tsx'
import { ChecksSection } from './checks-section.tsx'
import { GeneralSection } from './general-section.tsx'
import { ModelSection } from './model-section.tsx'

const sections: Record<SettingsSection, { title: string; description: string; View: ComponentType }> = {
  model: {
    title: 'Model',
    description: 'Optional. Any endpoint that speaks the OpenAI API will do.',
    View: ModelSection,
  },
  checks: {
    title: 'Project checks',
    description: 'The only commands that Countersign runs to prove a change.',
    View: ChecksSection,
  },
  people: {
    title: 'People and tokens',
    description: 'Who may act here, and in which role.',
    View: deferred(() => import('../people/people-section.tsx')),
  },
  team: { title: 'Team', description: 'Optional. One gate for several computers.', View: TeamSection },
  general: { title: 'General', description: 'Settings of this computer.', View: GeneralSection },
}

export default function SettingsPane() {
  const current = useNavigation((navigation) => navigation.settingsSection)
  const { title, description, View } = sections[current]
  return (
    <div className="settings">
      <nav aria-label="Settings">
        {(Object.keys(sections) as SettingsSection[]).map((section) => (
          <button
            key={section}
            type="button"
            aria-current={section === current ? 'page' : undefined}
            onClick={() => showSettings(section)}
          >
            {sections[section].title}
          </button>
        ))}
      </nav>
      <Page key={current} narrow title={title} description={description}>
        <View />
      </Page>
    </div>
  )
}
