import '@xterm/xterm/css/xterm.css'
import { FitAddon } from '@xterm/addon-fit'
import { Terminal as Xterm } from '@xterm/xterm'
import { useEffect, useRef } from 'react'
import { onEvent } from '../bridge/call.ts'
import { tokenColour, useIsDark } from '../shell/theme.ts'
import { printedIn } from './store.ts'

await document.fonts.load('12px "Plex Mono"')

const theme = () => ({
  background: tokenColour('surface'),
  foreground: tokenColour('text'),
  selectionBackground: `${tokenColour('accent')}40`,
  red: tokenColour('bad'),
  green: tokenColour('good'),
  yellow: tokenColour('warn'),
  blue: tokenColour('accent'),
  magenta: tokenColour('sign'),
  brightBlack: tokenColour('text-muted'),
})

/** Shows what checks and commands print. It takes no input: a check that asks a question is never answered. */
export default function Terminal({ projectPath }: { projectPath: string }) {
  const element = useRef<HTMLDivElement>(null)
  const dark = useIsDark()

  useEffect(() => {
    const terminal = new Xterm({
      disableStdin: true,
      cursorInactiveStyle: 'none',
      fontFamily: getComputedStyle(document.body).getPropertyValue('--font-mono'),
      fontSize: 12,
      lineHeight: 1.1,
      minimumContrastRatio: 4.5,
      scrollback: 5000,
      theme: theme(),
    })
    const fit = new FitAddon()
    terminal.loadAddon(fit)
    // Leaves Tab and the copy keys to the page.
    terminal.attachCustomKeyEventHandler(({ key }) => key.startsWith('Page'))
    terminal.open(element.current!)
    fit.fit()
    terminal.write(printedIn(projectPath) || 'The output of checks, installs and commands appears here.\r\n')
    const sizes = new ResizeObserver(() => fit.fit())
    sizes.observe(element.current!)
    const stopListening = onEvent('terminal', (event) => {
      if (event.projectPath === projectPath) terminal.write(event.data)
    })
    return () => {
      stopListening()
      sizes.disconnect()
      terminal.dispose()
    }
  }, [projectPath, dark])

  return (
    <div className="terminal-frame">
      <div ref={element} />
    </div>
  )
}
