import './styles/tokens.css'
import './styles/base.css'
// Terminal output is kept from the start, whichever pane is open.
import './dock/store.ts'
import { createRoot } from 'react-dom/client'
import { App } from './shell/app.tsx'
import { panes } from './shell/panes.ts'
import { startSession } from './shell/session.ts'

void panes.overview.View.preload()
void startSession()
createRoot(document.getElementById('root')!).render(<App />)
