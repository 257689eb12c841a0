import './styles/tokens.css'
import './styles/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './shell/app.tsx'
import { startSession } from './shell/session.ts'

void startSession()
createRoot(document.getElementById('root')!).render(<App />)
