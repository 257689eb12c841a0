import { isUtf8 } from 'node:buffer'
import { inMegabytes, limits } from '../core/limits.ts'

const byName: [RegExp, string][] = [
  [
    /\.(png|jpe?g|gif|webp|avif|ico|icns|woff2?|ttf|otf|eot|mp[34]|mov|webm|wav|zip|gz|jar|pdf|wasm|exe|dll|so|dylib|pyc)$/i,
    'binary',
  ],
  [
    /(\.lockb?|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.(work\.)?sum))$/,
    'lock file',
  ],
  [/[.-]min\.([cm]?js|css)$/, 'minified'],
  [
    /(\.([cm]?[jt]s|css)\.map|\.tsbuildinfo|\.pb\.go|_pb2(_grpc)?\.pyi?|(^|\/)\.pnp\.(cjs|loader\.mjs))$|(^|\/)\.yarn\//,
    'generated',
  ],
]

const MINIFIABLE = /\.([cm]?js|css|json|svg|html?)$/i
const MINIFIED_LINE = 1000

const GENERATED_HEADER =
  /^\s*(\/\/|\/?\*|#|<!--|--).*(@generated\b|\bgenerated\b.*\bdo not (edit|modify)\b|\bdo not (edit|modify)\b.*\bgenerated\b|\bthis (file|code) (is|was|has been) (auto-?|automatically )generated\b)/im
const SOURCE_MAP_FOOTER = /(^|\n)\/[/*]# sourceMappingURL=\S+( \*\/)?\s*$/

/** Why a file is not worth reading, as far as its name and size tell. */
export function reasonByName(path: string, size: number): string | null {
  const named = byName.find(([pattern]) => pattern.test(path))
  return named?.[1] ?? (size > limits.fileBytes ? `over ${inMegabytes(limits.fileBytes)}` : null)
}

/** Most of it is in very long lines. One long string in an ordinary source is not enough. */
function isMinified(bytes: Buffer): boolean {
  let [lines, longLines, inLongLines] = [0, 0, 0]
  for (let start = 0, end; start < bytes.length; start = end + 1, lines++) {
    end = bytes.indexOf(0x0a, start)
    if (end < 0) end = bytes.length
    if (end - start <= MINIFIED_LINE) continue
    longLines += 1
    inLongLines += end - start
  }
  // A bundle that is minified module by module has a short line or two between each of them.
  const [share, meanLine] = longLines >= 5 ? [0.75, MINIFIED_LINE / 4] : [0.9, MINIFIED_LINE / 2]
  return inLongLines > bytes.length * share && bytes.length / lines > meanLine
}

export function reasonByContent(path: string, bytes: Buffer): string | null {
  if (/^(fffe|feff)/.test(bytes.toString('hex', 0, 2))) return 'not UTF-8'
  if (bytes.includes(0)) return 'binary'
  if (!isUtf8(bytes)) return 'not UTF-8'
  if (MINIFIABLE.test(path) && isMinified(bytes)) return 'minified'
  const [head, tail] = [
    bytes.toString('utf8', 0, 600),
    bytes.toString('utf8', Math.max(0, bytes.length - 300)),
  ]
  return GENERATED_HEADER.test(head) || SOURCE_MAP_FOOTER.test(tail) ? 'generated' : null
}
