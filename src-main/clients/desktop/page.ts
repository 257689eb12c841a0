import { readFileSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { app, protocol } from 'electron'

const SCHEME = 'countersign'
const folder = join(import.meta.dirname, '../renderer')

export const pageUrl = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://window/`

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  // Monaco and xterm write style elements of their own.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const contentTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
}

/** With a scheme of its own, and not `file:`, the page's origin holds only its own files. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/**
 * Each answer is given at once, so that the page does not wait while the service loads. The newer
 * `protocol.handle` would first load Node's whole fetch library, before the page's first byte.
 */
export function servePage(): void {
  protocol.registerBufferProtocol(SCHEME, ({ url }, answer) => {
    const { pathname } = new URL(url)
    const name = pathname === '/' ? 'index.html' : /^\/assets\/\w[\w.-]*$/.exec(pathname)?.[0]
    const file = name && join(folder, name)
    if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile())
      return answer({ statusCode: 404, data: Buffer.of() })
    answer({
      data: readFileSync(file),
      mimeType: contentTypes[extname(file)] ?? 'application/octet-stream',
      charset: 'utf-8',
      headers: { 'content-security-policy': contentSecurityPolicy, 'x-content-type-options': 'nosniff' },
    })
  })
}
