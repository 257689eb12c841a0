import { readFile } from 'node:fs/promises'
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
  '.html': 'text/html; charset=utf-8',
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

export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url)
    const file = pathname === '/' ? 'index.html' : /^\/assets\/\w[\w.-]*$/.exec(pathname)?.[0]
    const body = file && (await readFile(join(folder, file)).catch(() => null))
    if (!body) return new Response(null, { status: 404 })
    return new Response(body, {
      headers: {
        'content-type': contentTypes[extname(file)] ?? 'application/octet-stream',
        'content-security-policy': contentSecurityPolicy,
        'x-content-type-options': 'nosniff',
      },
    })
  })
}
