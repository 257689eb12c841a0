// Put together here, so that no file in the repository holds anything shaped like a credential.
import { generateKeyPairSync, hash } from 'node:crypto'

export const noise = (seed: string, length: number) =>
  [0, 1, 2]
    .map((round) => hash('sha512', `${seed}${round}`, 'base64'))
    .join('')
    .replace(/[^A-Za-z0-9]/g, '')
    .slice(0, length)

export const githubToken = `ghp_${noise('github', 36)}`
export const awsKeyId = `AKIA${noise('aws', 16).toUpperCase()}`
export const password = ['Plum', 'Kettle', '8812'].join('-')

export const privateKey = generateKeyPairSync('ec', { namedCurve: 'P-384' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString()
export const keyLines = privateKey.trim().split('\n').slice(1, -1)
