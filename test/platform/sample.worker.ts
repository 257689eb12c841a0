import { Refusal } from '../../src-main/core/refusal.ts'

export const pid = () => process.pid
export const echo = (value: unknown) => value
export const exit = (code: number) => process.exit(code)
export const spin = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)

export function refuse(): never {
  throw new Refusal('conflict', 'No.')
}

export function fail(code: string): never {
  throw Object.assign(new Error('Broken'), { code })
}
