import { Page } from '../components/page.tsx'

export default function ChangesPane() {
  return <Page title="Changes">{null}</Page>
}
