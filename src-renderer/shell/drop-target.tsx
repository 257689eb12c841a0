import { FolderInput } from 'lucide-react'
import { useEffect, useState } from 'react'
import { bridge } from '../bridge/call.ts'

/** Opens a folder that is dropped anywhere on the window. */
export function DropTarget() {
  const [over, setOver] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return
        event.preventDefault()
        handle(event)
      }
      window.addEventListener(type, listener, { capture: true, signal: listening.signal })
    }
    on('dragover', () => setOver(true))
    on('dragleave', (event) => setOver(event.relatedTarget !== null))
    on('drop', (event) => {
      setOver(false)
      const file = event.dataTransfer?.files[0]
      if (file) bridge.drop(file)
    })
    return () => listening.abort()
  }, [])
  return over ? (
    <div className="drop-target">
      <FolderInput /> Drop a folder to open it
    </div>
  ) : null
}
