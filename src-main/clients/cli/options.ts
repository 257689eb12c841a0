import { isUtf8 } from 'node:buffer'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { InvalidArgumentError } from 'commander'
import { errorCode, messageOf, Refusal } from '../../core/refusal.ts'
import { plain } from './terminal.ts'

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  countersign ${line}`).join('\n')}`

export function positiveNumber(text: string): number {
  const value = Number(text)
  if (value > 0 && Number.isFinite(value)) return value
  throw new InvalidArgumentError('It must be a number above 0.')
}

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`)
}

/** For an option that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

/** A file's bytes, or standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  try {
    return await (file === '-' ? buffer(process.stdin) : readFile(file))
  } catch (error) {
    throw new Refusal(
      'not_found',
      errorCode(error) === 'ENOENT'
        ? `There is no file ${file}.`
        : `${file} can't be read: ${messageOf(error)}`,
    )
  }
}

export async function readInputText(file: string): Promise<string> {
  const bytes = await readInput(file)
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes)
  throw new Refusal('invalid', `${file === '-' ? 'The input' : file} is not UTF-8 text; save it as UTF-8.`)
}

/** Node turns bytes that are not UTF-8 into U+FFFD. Linux still has the real ones, which tell if it was typed. */
export async function refuseBrokenArguments(): Promise<void> {
  const broken = process.argv.find((argument) => argument.includes('\uFFFD'))
  if (broken && process.platform === 'linux' && !isUtf8(await readFile('/proc/self/cmdline')))
    throw new Refusal('invalid', `"${broken}" is not UTF-8. Set your terminal, or the script, to UTF-8.`)
}

/** Writes a file that the user named, with the folders above it. */
export async function writeOutput(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, text)
  } catch (error) {
    throw new Refusal('invalid', `${file} can't be written (${messageOf(error)}). Choose another file.`)
  }
}

/** Says so and returns false if it fails, since what was reported on is still worth printing. */
export async function writeReport(file: string | undefined, text: () => Promise<string>): Promise<boolean> {
  try {
    if (file) await writeOutput(file, await text())
    return true
  } catch (error) {
    console.error(plain(messageOf(error)))
    return false
  }
}
