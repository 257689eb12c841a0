import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { findSecrets } from '../../src-main/secrets/find-secrets.ts'
import { markerKey } from '../../src-main/secrets/marker-key.ts'
import { createMasker } from '../../src-main/secrets/masker.ts'
import { awsKeyId, githubToken, keyLines, noise, password, privateKey } from '../analysis/made-up-secrets.ts'
import { tempFolder } from '../support/folders.ts'

const random = noise('plain', 32)
const valuesIn = async (path: string, text: string) =>
  (await findSecrets(text, path)).map(({ start, end }) => text.slice(start, end))

describe('finding secrets', () => {
  test.each([
    ['a.js', 'fetch(url, "§")', githubToken],
    ['a.js', 'use("§") // secretlint-disable-line', githubToken],
    ['a.py', 'client(§)', awsKeyId],
    ['a.js', 'use("§")', `nvapi-${random}`],
    ['a.js', 'use("§")', `eyJ${random}.eyJ${random}.${random}`],
    ['a.js', "const dbPassword = '§'", password],
    ['a.js', "const password = '§'", 'swordfish'],
    ['values.yaml', 'jwtSecret: §', 'super-secret-v2'],
    ['values.yaml', 'existingSecret: §', random],
    ['values.yaml', 'password: §', 'shop-db-v2'],
    ['a.js', "const password\u00A0=\u00A0'§'", password],
    ['a.js', "const password = '§'", 'Tr0ub4dor&3'],
    ['a.js', "const API_KEY = '§'", 'sk-live-1234567890abcdef'],
    ['a.js', "const apiToken =\n  '§'", random],
    ['a.ts', 'const apiKey: string = `§`', random],
    ['a.js', "const key = process.env.JWT_SECRET || '§'", password],
    ['a.js', "if (body.password === '§') admit()", password],
    ['a.js', "headers = { Authorization: 'Bearer §' }", random],
    ['a.js', "get('/orders?access_token=§&page=2')", random],
    ['a.js', "connect('postgres://shop:§@db.example/shop')", 'p@ss!w0rd'],
    ['a.cs', 'Open("Server=db;Password=§;Pooling=true")', password],
    ['a.json', '{ "client_secret": "§" }', random],
    ['a.py', 'config["SECRET_KEY"] = b"§"', random],
    ['a.go', 'token := "§"', random],
    ['a.rs', 'const API_KEY: &str = "§";', random],
    ['a.yml', 'db:\r\n  password: §\r\n', password],
    ['.npmrc', '//registry.example/:_authToken=§', random],
    ['credentials', 'aws_secret_access_key = §', noise('aws', 40)],
    ['.env', '\uFEFFDB_PASS=§\r\nPORT=3000\r\n', 'tulip'],
    ['.env', 'DB_PASSWORD=§', 'Test-Kettle(88)'],
    ['.env.local', 'export MAILER="§"', random],
    ['.env', 'PASSPHRASE="§"', 'three plain words'],
    ['', 'deploy --token=§', random],
    ['', 'deploy --password § now', password],
  ])('in %s: %s', async (path, text, value) => {
    expect(
      await valuesIn(
        path,
        text.replace('§', () => value),
      ),
    ).toEqual([value])
  })

  test.each([
    ['a.js', 'const password = process.env.DB_PASSWORD'],
    ['a.js', 'const secret = `${prefix}-${suffix}`'],
    ['a.js', "const apiKey = 'YOUR_API_KEY_HERE'"],
    ['a.js', "const password = 'changeme'"],
    ['a.js', `const token = 'ghp_${'x'.repeat(36)}'`],
    ['a.js', "const labels = { password: 'Password', newPassword: 'Choose a password' }"],
    ['a.js', "const RESET_PASSWORD = 'user/reset-password'"],
    ['a.js', "type = shown ? 'password' : 'textual'"],
    ['a.js', "if (typeof password === 'function') ask()"],
    ['a.js', `const cacheKey = '${random}', publicKey = '${random}', nextPageToken = '${random}'`],
    [
      'a.js',
      "connect('postgres://user:password@localhost/db', `redis://:${pass}@db`, 'http://localhost:3000/@me')",
    ],
    ['a.js', "pem = '-----BEGIN PRIVATE KEY-----' + body + '-----END PRIVATE KEY-----'"],
    ['a.py', 'SECRET_KEY = os.environ["SECRET_KEY"]'],
    ['ci.yml', 'token: ${{ secrets.TOKEN }}\npassword: $DB_PASSWORD'],
    ['.env.example', 'API_KEY=\nDB_PASSWORD=<password>\nTOKEN=your-token-here\nNODE_ENV=production'],
    ['package-lock.json', `"jsonwebtoken": "^9.0.2", "integrity": "sha512-${noise('lock', 86)}=="`],
    ['go.sum', `example.com/token v1.0.0 h1:${noise('sum', 43)}=`],
    [
      'values.yaml',
      'existingSecret: shop-db-v2\nimagePullSecret: registry-2024\ntlsSecret: shop.example.tls1',
    ],
    ['values.yaml', 'secret: shop-db-v2\nexistingSecretKey: postgres-password2\nfrom_secret: deploy_key_2'],
    ['main.tf', 'existing_password_secret = "shopdb01"'],
    ['locales/nl.json', '{ "password": "wachtwoord" }'],
    ['', '# pass: 123456\nUnexpected token: identifier'],
  ])('finds none in %s: %s', async (path, text) => {
    expect(await valuesIn(path, text)).toEqual([])
  })
})

describe('the masker', () => {
  test('hides a key from .env and one from source, also where a test prints them bare', async () => {
    const masker = createMasker()
    await masker.learn('.env', `PAYMENTS=${random}\nNODE_ENV=production\n`)
    const source = await masker.mask(`const password = '${password}'`, 'a.js')
    const output = await masker.mask(`production: expected ${password}, got ${random}`)
    expect(source).toMatch(/^const password = '__SECRET_\w{10}__'$/)
    expect(output).toMatch(/^production: expected __SECRET_\w{10}__, got __SECRET_\w{10}__$/)
    expect(output).toContain(source.split("'")[1])
  })

  test('hides a known value in the spellings of JSON and URLs', async () => {
    const value = 'a "quoted"/secret'
    const masked = await createMasker([value]).mask(
      `${JSON.stringify(value)} ?q=${encodeURIComponent(value)}`,
    )
    expect(masked).not.toContain('quoted')
  })

  test.each(['hex', 'base64'] as const)('hides a known value in %s, wherever it starts', async (encoding) => {
    for (const name of ['A', 'AB', 'ABC']) {
      const masked = await createMasker([random]).mask(Buffer.from(`${name}=${random}\n`).toString(encoding))
      expect(masked.replace(/__SECRET_\w{10}__/, '').length).toBeLessThan(14)
    }
  })

  test.each([
    ['a file', privateKey],
    ['CRLF', privateKey.replaceAll('\n', '\r\n')],
    ['JSON', JSON.stringify({ key: privateKey })],
    ['YAML', `key: |\n${privateKey.replace(/^/gm, '    ')}`],
    ['joined strings', privateKey.replace(/.+/g, "'$&\\n' +")],
    ['a range that stops short of its end', privateKey.replace(/-----END.*/, '')],
  ])('hides a private key in %s and keeps every line in place', async (_, text) => {
    const masker = createMasker()
    const masked = await masker.mask(text, 'a.txt')
    for (const line of keyLines) expect(masked).not.toContain(line)
    expect(masked.split('\n')).toHaveLength(text.split('\n').length)
    expect(masker.restore(masked)).toBe(text)
  })

  test('markers are the same in a later run, and depend on a key that stays at home', async () => {
    const home = tempFolder()
    const [key, raced] = await Promise.all([markerKey(home), markerKey(home)])
    const masked = await createMasker([password], key).mask(password)
    expect(raced).toBe(key)
    expect(createMasker([password], await markerKey(home)).restore(masked)).toBe(password)
    expect(await createMasker([password], await markerKey(tempFolder())).mask(password)).not.toBe(masked)
  })

  test('refuses a marker that is unknown or damaged', async () => {
    const masker = createMasker([password])
    const marker = await masker.mask(password)
    const damaged = [
      marker.slice(0, -1),
      marker.slice(2),
      marker.slice(0, 13),
      marker.toLowerCase(),
      marker.slice(9, -2),
    ]
    for (const text of [...damaged, '__SECRET_0123456789__'])
      expect(() => masker.restore(`a = '${text}'`)).toThrow(Refusal)
    expect(masker.restore('React.__SECRET_INTERNALS')).toBe('React.__SECRET_INTERNALS')
  })

  test('any text is restored exactly, and masking it twice changes nothing', async () => {
    const parts = fc.constantFrom(
      password,
      githubToken,
      privateKey,
      'password = "',
      '"',
      '\r\n',
      '://u:',
      '@h',
      ' ',
      '$&',
      'é',
    )
    const property = fc.asyncProperty(fc.array(parts, { maxLength: 12 }), async (pieces) => {
      const text = pieces.join('')
      const masker = createMasker([password, githubToken])
      const masked = await masker.mask(text)
      expect(masked).not.toMatch(new RegExp(`${password}|${githubToken}`))
      expect(masker.restore(masked)).toBe(text)
      expect(await masker.mask(masked)).toBe(masked)
    })
    await fc.assert(property, { seed: 7, numRuns: 300 })
  })

  test('finds secrets anywhere in megabytes of one line', async () => {
    const text = `${'x'.repeat(131_070)}${password}${'ok 1, '.repeat(400_000)}${githubToken}`
    const masked = await createMasker([password]).mask(text)
    expect(masked.match(/__SECRET_/g)).toHaveLength(2)
  })
})
