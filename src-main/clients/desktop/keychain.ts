import { safeStorage } from 'electron'
import type { Keychain } from '../../secrets/keys.ts'

// Electron 41 has only the synchronous calls, and later versions are dropping them.
const isAsync = typeof safeStorage.encryptStringAsync === 'function'

export const keychain: Keychain = {
  async available() {
    // With no keyring, Linux falls back on a fixed password, which protects nothing.
    if (
      process.platform === 'linux' &&
      ['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())
    )
      return false
    return isAsync ? safeStorage.isAsyncEncryptionAvailable() : safeStorage.isEncryptionAvailable()
  },
  async encrypt(text) {
    return isAsync ? safeStorage.encryptStringAsync(text) : safeStorage.encryptString(text)
  },
  async decrypt(bytes) {
    const encrypted = Buffer.from(bytes)
    return isAsync
      ? (await safeStorage.decryptStringAsync(encrypted)).result
      : safeStorage.decryptString(encrypted)
  },
}
