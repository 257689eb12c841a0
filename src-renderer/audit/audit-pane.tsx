import { Page } from '../components/page.tsx'

export default function AuditPane() {
  return <Page title="Audit">{null}</Page>
}
