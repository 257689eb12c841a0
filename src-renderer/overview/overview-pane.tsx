import { Page } from '../components/page.tsx'

export default function OverviewPane() {
  return <Page title="Overview">{null}</Page>
}
