import { afterEach, expect, test, vi } from 'vitest'

const reversed = (bytes: Buffer) => Buffer.from(bytes.toReversed())

/** safeStorage as Electron 41 has it, and as it is once the synchronous calls are gone. */
const versions = {
  synchronous: {
    isEncryptionAvailable: () => true,
    encryptString: (text) => reversed(Buffer.from(text)),
    decryptString: (bytes) => reversed(bytes).toString(),
  },
  asynchronous: {
    isAsyncEncryptionAvailable: async () => true,
    encryptStringAsync: async (text) => reversed(Buffer.from(text)),
    decryptStringAsync: async (bytes) => ({ result: reversed(bytes).toString() }),
  },
}

async function keychainOver(calls: object, backend: string) {
  vi.doMock('electron', () => ({ safeStorage: { ...calls, getSelectedStorageBackend: () => backend } }))
  return (await import('../../../src-main/clients/desktop/keychain.ts')).keychain
}

afterEach(() => void vi.resetModules())

test.each(Object.entries(versions))(
  'a key is sealed and read back through the %s calls',
  async (_, calls) => {
    const keychain = await keychainOver(calls, 'gnome_libsecret')
    expect(await keychain.available()).toBe(true)
    const sealed = await keychain.encrypt('key')
    expect(Buffer.from(sealed).toString()).toBe('yek')
    expect(await keychain.decrypt(new Uint8Array(sealed))).toBe('key')
  },
)

test.runIf(process.platform === 'linux').each(Object.entries(versions))(
  'the fixed-password backend is no keychain, whatever the %s calls say',
  async (_, calls) => {
    expect(await (await keychainOver(calls, 'basic_text')).available()).toBe(false)
  },
)
