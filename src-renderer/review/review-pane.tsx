import { Page } from '../components/page.tsx'

export default function ReviewPane() {
  return <Page title="Review">{null}</Page>
}
