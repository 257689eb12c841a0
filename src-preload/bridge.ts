import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { commands } from './commands.ts'
import { type Bridge, channels, type WindowEvent } from './contract.ts'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(channels.call, name, input),
  drop: (file) => ipcRenderer.send(channels.drop, webUtils.getPathForFile(file)),
  listen(listener) {
    ipcRenderer.on(channels.events, (_, events: WindowEvent[]) => events.forEach((event) => listener(event)))
  },
  commands,
  isMac: process.platform === 'darwin',
}

contextBridge.exposeInMainWorld('countersign', bridge)
