import type { ReactNode } from 'react'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'

/** What a check or a test printed. */
export const OutputDialog = ({
  title,
  onClose,
  children,
}: {
  title: string
  onClose: () => void
  children: ReactNode
}) => (
  <Dialog title={title} wide onClose={onClose}>
    <pre className="output" data-tall tabIndex={0}>
      {children}
    </pre>
    <footer className="row">
      <Button onClick={onClose}>Close</Button>
    </footer>
  </Dialog>
)
