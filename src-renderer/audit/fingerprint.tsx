import { Copy } from 'lucide-react'
import { copyText } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'

export const Fingerprint = ({ value }: { value: string }) => (
  <span className="row">
    <code className="hash grow">{value}</code>
    <Button
      variant="quiet"
      size="small"
      icon={Copy}
      label="Copy the fingerprint"
      onClick={() => copyText(value, 'the fingerprint')}
    />
  </span>
)
