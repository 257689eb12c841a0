import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { ChainWalk } from '../../resources/verifier/chain.mjs'
import { sealLine } from '../../resources/verifier/format.mjs'
import { walkJsonl } from '../../resources/verifier/jsonl.mjs'
import { canonicalJson, sha256 } from '../../src-main/core/bytes.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { recordAll, steps, tamper } from '../support/stores.ts'
import { makeHistory, openAudited, PASSWORD } from './history.ts'

async function verdictOn(content: string | Uint8Array) {
  const walk = new ChainWalk(null)
  await walkJsonl([Buffer.from(content)], walk)
  return walk.result()
}

/** Line n of the result is event n. */
async function exportOfSix(filter = {}) {
  const audited = await openAudited()
  await recordAll(audited.gate.store, steps(3), 'ann')
  await recordAll(
    audited.gate.store,
    [{ summary: 'Über \uFFFD', data: { b: 1, a: [{ previous: 'x' }] } }, {}],
    'bob',
  )
  const file = await audited.exported('jsonl', filter)
  const text = readFileSync(file, 'utf8')
  return { ...audited, file, text, lines: text.trimEnd().split('\n') }
}

test('an export verifies in another store, names its signer, and ends with its own event', async () => {
  const { file, lines, gate } = await exportOfSix()
  const { call } = await openAudited()
  const { fingerprint } = gate.store.key
  expect(await call('audit.verifyFile', { file })).toMatchObject({
    intact: true,
    events: 6,
    signers: [fingerprint],
    pinned: false,
  })
  expect(await call('audit.verifyFile', { file, signer: fingerprint.toUpperCase() })).toMatchObject({
    intact: true,
    pinned: true,
  })
  expect((await call('audit.verifyFile', { file, signer: 'a'.repeat(64) })).problem).toMatchObject({
    kind: 'signer',
  })
  await expect(call('audit.verifyFile', { file, signer: 'abc' })).rejects.toThrow('64 hexadecimal')
  expect(JSON.parse(lines[6])).toMatchObject({ action: 'export.made', actor: 'viewer', identity: 'demo' })
})

test('the hashes are the documented ones, by a general RFC 8785 encoder', async () => {
  let last = '0'.repeat(64)
  for (const line of (await exportOfSix()).lines.slice(1, 7)) {
    const { previous, hash, ...content } = JSON.parse(line)
    expect([previous, hash]).toEqual([
      last,
      sha256(`countersign-event/1 ${last} ${sha256(canonicalJson(content))}`),
    ])
    last = hash
  }
})

test('each kind of damage to an export is named', async () => {
  const { lines } = await exportOfSix()
  const damages = {
    edited: [lines.with(2, lines[2].replace('ann', 'eve')), 'edited', 2],
    garbled: [lines.with(2, lines[2].slice(9)), 'edited', 2],
    renumbered: [lines.with(2, lines[2].replace('"seq":2', '"seq":9')), 'edited', 2],
    'first removed': [lines.toSpliced(1, 1), 'removed', 1],
    removed: [lines.toSpliced(3, 1), 'removed', 3],
    swapped: [lines.with(2, lines[3]).with(3, lines[2]), 'reordered', 2],
    repeated: [lines.toSpliced(3, 0, lines[2]), 'inserted', 3],
    'last events removed': [lines.toSpliced(5, 2), 'cut', 5],
    'file cut': [lines.slice(0, 4), 'cut', 4],
    'checkpoint removed': [lines.toSpliced(7, 1), 'unsigned', 1],
    'seal removed': [lines.slice(0, -1), 'cut', null],
    'header removed': [lines.slice(1), 'edited', null],
    'added after the seal': [[...lines, lines[1]], 'inserted', null],
  }
  for (const [name, [damaged, kind, seq]] of Object.entries(damages))
    expect((await verdictOn(`${damaged.join('\n')}\n`)).problem, name).toMatchObject({ kind, seq })
})

test('no byte of a filtered export can change unnoticed', async () => {
  const bytes = Buffer.from((await exportOfSix({ actor: 'bob' })).text)
  expect((await verdictOn(bytes)).intact).toBe(true)
  const changes = [...bytes].flatMap((byte, at) => [
    [at, byte ^ (at % 2 ? 1 : 32)],
    ...(byte === 10
      ? [
          [at, 13],
          [at, 32],
        ]
      : []),
    ...(byte === 0xef ? [[at, 0xf0]] : []),
  ])
  const unnoticed = []
  for (const [at, byte] of changes)
    if ((await verdictOn(new Uint8Array(bytes).with(at, byte))).intact) unnoticed.push(at)
  expect(unnoticed).toEqual([])
})

test('CRLF and a BOM from a transfer are no damage', async () => {
  expect(await verdictOn(`\uFEFF${(await exportOfSix()).text.replaceAll('\n', '\r\n')}`)).toMatchObject({
    intact: true,
  })
})

test('a filtered export keeps only hashes of the rest, and what it shows is bound to the signed head', async () => {
  const { text, lines } = await exportOfSix({ actor: 'bob', search: '', view: 'full' })
  expect(await verdictOn(text)).toEqual(
    expect.objectContaining({ intact: true, events: 6, omitted: 4, filter: { actor: 'bob' } }),
  )
  expect(text).not.toMatch(/"ann"|Step/)
  expect((await verdictOn(text.replace('Something', 'Nothing'))).problem).toMatchObject({
    kind: 'edited',
    seq: 5,
  })

  const { previous: _, hash, ...content } = JSON.parse(lines[5])
  const hidden = lines
    .with(5, JSON.stringify({ seq: 5, omitted: sha256(canonicalJson(content)), hash }))
    .slice(0, -1)
  const resealed = sealLine(sha256(`${hidden.join('\n')}\n`), JSON.parse(lines.at(-1)).seal)
  expect((await verdictOn([...hidden, resealed].join('\n'))).summary).toContain('does not match its seal')
})

test('exporting does not launder a store that was cut', async () => {
  const { place, exported, call } = await exportOfSix()
  await tamper(place, 'delete from audit_events where seq > 4; delete from audit_checkpoints')
  expect((await call('audit.verifyFile', { file: await exported('jsonl') })).problem).toMatchObject({
    kind: 'removed',
    seq: 5,
  })
  expect(readFileSync(await exported('html'), 'utf8')).toContain('The log does not verify')
})

test('a file of another kind is refused, not called damaged', async () => {
  const { home, call, exported } = await exportOfSix()
  await expect(call('audit.verifyFile', { file: join(home, 'store.db') })).rejects.toThrow(
    "store's own files",
  )
  const folder = tempFolder({ empty: '', 'other.zip': zipSync({ a: new Uint8Array(1) }) })
  for (const file of [
    await exported('csv'),
    join(folder, 'empty'),
    join(folder, 'other.zip'),
    folder,
    join(folder, 'none'),
  ])
    await expect(call('audit.verifyFile', { file })).rejects.toThrow('Give the path of an export')
})

test('a bundle verifies with its own verifier, and any damage to it is named', async () => {
  const { gate, call, exported } = await openAudited()
  await makeHistory(gate)
  const file = await exported('bundle', { projectId: 'shop' })
  const zip = readFileSync(file)
  const members = unzipSync(zip)
  const json = (name) => JSON.parse(strFromU8(members[name]))
  expect(await call('audit.verifyFile', { file })).toMatchObject({
    intact: true,
    filter: { projectId: 'shop' },
  })
  expect(json('policies.json')).toMatchObject({
    builtIn: { maxFiles: 10 },
    versions: [{ version: 1, policy: { maxFiles: 50 } }],
  })
  expect(json('roles.json').history).toMatchObject([{ action: 'actor.added', role: 'agent' }])
  for (const bytes of Object.values(members))
    expect(strFromU8(bytes)).not.toMatch(new RegExp(`${PASSWORD}|Only in the blog`))

  const folder = tempFolder(members)
  const run = (...more) =>
    spawnSync(process.execPath, ['verifier/verify.mjs', ...more], { cwd: folder, encoding: 'utf8' })
  expect(run('--signer', gate.store.key.fingerprint)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('intact'),
  })
  expect([run('--signer', 'b'.repeat(64)).status, run('--signer', 'b').status]).toEqual([1, 2])
  writeFiles(folder, { 'report.html': 'All is well.' })
  expect(run()).toMatchObject({ status: 1, stdout: expect.stringContaining('"report.html" was edited') })

  const edited = (name, from, to) =>
    zipSync({ ...members, [name]: Buffer.from(strFromU8(members[name]).replace(from, to)) })
  const without = (name) =>
    zipSync(Object.fromEntries(Object.entries(members).filter(([other]) => other !== name)))
  const damages = [
    [edited('events.jsonl', '"developer"', '"admin"'), /Event 1 was edited/],
    [edited('policies.json', '50', '10'), /policies.json" was edited/],
    [edited('manifest.json', 'shop', 'blog'), /does not match its seal/],
    [without('events.jsonl'), /events.jsonl" was removed/],
    [without('manifest.seal'), /manifest was removed/],
    [zipSync({ ...members, 'summary.html': new Uint8Array(1) }), /was added/],
    [zip.subarray(0, -100), /archive is damaged/],
    [new Uint8Array(zip).with(500, zip[500] ^ 1), /damaged|edited/],
  ]
  for (const [bytes, summary] of damages) {
    writeFileSync(file, bytes)
    expect(await call('audit.verifyFile', { file })).toMatchObject({
      intact: false,
      summary: expect.stringMatching(summary),
    })
  }
})
