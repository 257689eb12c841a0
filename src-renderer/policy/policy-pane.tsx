import { Page } from '../components/page.tsx'

export default function PolicyPane() {
  return <Page title="Policy">{null}</Page>
}
