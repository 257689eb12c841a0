import { type InputBoxOptions, type QuickPickItem, window } from 'vscode'
import { HostFailure, problemOf } from './host/process.ts'
import { messageOf, oneLine, withoutLinks } from './text.ts'

export type Buttons = Record<string, () => unknown>

const showers = {
  info: window.showInformationMessage,
  warning: window.showWarningMessage,
  error: window.showErrorMessage,
}

/** A notification. Nothing waits for it, since the user may never close it. */
export function tell(level: keyof typeof showers, text: string, buttons: Buttons = {}): undefined {
  void showers[level](withoutLinks(text), ...Object.keys(buttons)).then((pressed) =>
    reportingErrors(() => pressed && buttons[pressed]?.()),
  )
}

export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    // A host's failure is told once, and not by each call that it cut off.
    if (!(error instanceof HostFailure) && problemOf(error) !== 'cancelled') tell('error', messageOf(error))
  }
}

export const confirm = <Choice extends string>(question: string, detail: string, ...choices: Choice[]) =>
  window.showWarningMessage(withoutLinks(question), { modal: true, detail: withoutLinks(detail) }, ...choices)

/** Gives undefined on Escape. What is typed survives a click elsewhere, as when a key is fetched from a browser. */
export async function ask(title: string, prompt: string, options: InputBoxOptions = {}) {
  const typed = await window.showInputBox({
    title: oneLine(title),
    prompt: withoutLinks(prompt),
    ignoreFocusOut: true,
    ...options,
  })
  return options.password ? typed : typed?.trim()
}

export const required = (what: string) => (text: string) => (text.trim() ? null : `Type ${what}.`)

export const httpAddress = (text: string) =>
  /^https?:\/\//i.test(text.trim()) && URL.canParse(text.trim())
    ? null
    : 'Type an address that starts with http:// or https://.'

export async function pick<Value>(title: string, items: (QuickPickItem & { value: Value })[]) {
  const shown = items.map((item) => ({
    ...item,
    label: oneLine(item.label),
    description: oneLine(item.description ?? ''),
    detail: item.detail && oneLine(item.detail),
  }))
  return (await window.showQuickPick(shown, { title: oneLine(title), matchOnDescription: true }))?.value
}
