// Starts an Electron program unchanged, watches its main thread, and answers the benchmark's questions.
import { app, dialog } from 'electron'

const TICK_MS = 5

let last = null
let stall = { ms: 0, cpuMs: 0 }
let peakBytes = 0

function tick() {
  const { user, system } = process.threadCpuUsage()
  const now = { ms: performance.now(), cpuMs: (user + system) / 1000 }
  if (last) for (const clock in stall) stall[clock] = Math.max(stall[clock], now[clock] - last[clock])
  peakBytes = Math.max(peakBytes, process.memoryUsage.rss())
  last = now
}

app.once('ready', () => {
  tick()
  setInterval(tick, TICK_MS)
})

const page = new Promise((ready) =>
  app.once('browser-window-created', (_, { webContents }) =>
    webContents.once('dom-ready', () => ready(webContents.mainFrame)),
  ),
)

const answers = {
  inPage: async (code) => (await page).executeJavaScript(code),
  saveTo(filePath) {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
  },
  strain() {
    tick()
    const strain = { stall, peakBytes }
    stall = { ms: 0, cpuMs: 0 }
    peakBytes = 0
    return strain
  },
}

process.on('message', async ({ name, argument }) => {
  try {
    process.send({ value: await answers[name](argument) })
  } catch (error) {
    process.send({ problem: error.message })
  }
})
process.on('disconnect', () => app.quit())

await import(process.env.BENCH_PROGRAM)
