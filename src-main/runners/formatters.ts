// The formatter that a project has chosen, told from its own files.
import { extname } from 'node:path'

/** Gives "" for a missing file. */
type Read = (path: string) => Promise<string>

export interface Formatter {
  /** It rewrites the files that are named after it. */
  command: string
  extensions: string[]
}

const script = ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.json', '.css']
const web = [...script, '.scss', '.less', '.html', '.vue', '.md', '.yml', '.yaml']

async function forJavaScript(read: Read): Promise<Formatter | null> {
  const manifest = await read('package.json')
  const uses = (name: string) => new RegExp(`"${name}"\\s*:\\s*"`).test(manifest)
  if (uses('oxfmt')) return { command: 'oxfmt', extensions: web }
  if (uses('prettier')) return { command: 'prettier --write', extensions: web }
  return uses('@biomejs/biome') ? { command: 'biome format --write', extensions: script } : null
}

async function forPython(read: Read): Promise<Formatter | null> {
  const files = ['pyproject.toml', '.pre-commit-config.yaml', 'tox.ini', 'Makefile', 'requirements-dev.txt']
  const settings = (await Promise.all(files.map(read))).join('\n')
  const extensions = ['.py', '.pyi']
  if (/\bruff[ .-]format\b/.test(settings) || (await read('ruff.toml')).includes('[format]'))
    return { command: 'ruff format --no-cache', extensions }
  return /\[tool\.black\]|\bid: black\b|^\s*"?black\b/m.test(settings)
    ? { command: 'black', extensions }
    : null
}

async function forGo(read: Read): Promise<Formatter | null> {
  return (await read('go.mod')) ? { command: 'gofmt -w', extensions: ['.go'] } : null
}

async function forRust(read: Read): Promise<Formatter | null> {
  const manifest = await read('Cargo.toml')
  const edition = /^edition\s*=\s*"(\d+)"/m.exec(manifest)?.[1] ?? '2015'
  return manifest ? { command: `rustfmt --edition ${edition}`, extensions: ['.rs'] } : null
}

export async function detectFormatters(read: Read): Promise<Formatter[]> {
  const found = await Promise.all([forJavaScript, forPython, forGo, forRust].map((detect) => detect(read)))
  return found.filter((formatter) => formatter !== null)
}

export const formats = ({ extensions }: Formatter, path: string): boolean =>
  extensions.includes(extname(path))
