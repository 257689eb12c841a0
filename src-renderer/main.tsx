import './styles/tokens.css'
import './styles/base.css'
// Terminal output is kept from the start, whichever pane is open.
import './dock/store.ts'
import { createRoot } from 'react-dom/client'
import { App } from './shell/app.tsx'
import { startSession } from './shell/start-session.ts'

void startSession()
createRoot(document.getElementById('root')!).render(<App />)
