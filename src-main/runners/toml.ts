import { readText } from '../platform/files.ts'

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

async function parse(text: string | null): Promise<unknown> {
  try {
    return text && (await import('smol-toml')).parse(text)
  } catch {
    return null
  }
}

/** Looks values up by their keys. A file that is missing or broken has none: its own tool will say what is wrong. */
export async function readToml(path: string) {
  const document = await parse(await readText(path))
  const at = (keys: string[]) =>
    keys.reduce((value, key) => (isTable(value) ? value[key] : undefined), document)
  return {
    text: (...keys: string[]) => [at(keys)].find((value) => typeof value === 'string'),
    table: (...keys: string[]) => [at(keys)].find(isTable),
  }
}
