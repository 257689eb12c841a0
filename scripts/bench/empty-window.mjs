import { app, BrowserWindow } from 'electron'

app.setPath('userData', process.env.COUNTERSIGN_HOME)
void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1480, height: 920 }).loadURL('data:text/html,<p>Empty'))
