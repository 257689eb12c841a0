import { Page } from '../components/page.tsx'

export default function SettingsPane() {
  return <Page title="Settings">{null}</Page>
}
