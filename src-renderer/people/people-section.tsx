import { Page } from '../components/page.tsx'

export default function PeopleSection() {
  return <Page title="People">{null}</Page>
}
