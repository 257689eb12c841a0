import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { problemOf } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Empty } from '../components/states.tsx'

/** Keeps a fault in one pane from taking the window with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null }

  static getDerivedStateFromError = (error: unknown) => ({ message: problemOf(error).message })

  override render() {
    if (this.state.message === null) return this.props.children
    const retry = <Button onClick={() => this.setState({ message: null })}>Try again</Button>
    return (
      <Empty icon={CircleAlert} title="This pane could not be drawn" action={retry}>
        {this.state.message}
      </Empty>
    )
  }
}
