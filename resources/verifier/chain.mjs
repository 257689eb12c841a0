// Walks a log from its first event, in constant memory, and names the first thing that is wrong with it.
import { checkpointText, eventHash, fingerprintOf, GENESIS, isSigned } from './format.mjs'

/**
 * @typedef {{ seq: number, hash: string }} Head
 * @typedef {Head & { previous: string | null, contentHash: string }} Link
 *   `previous` is null for an event that an export left out.
 *
 * @typedef {object} Problem
 * @property {'edited' | 'removed' | 'reordered' | 'inserted' | 'cut' | 'rewritten' | 'unsigned' | 'signer'} kind
 * @property {number | null} seq The first event concerned; null where the damage is not to an event.
 * @property {string} message
 *
 * @typedef {object} Verification
 * @property {boolean} intact
 * @property {Problem | null} problem
 * @property {number} events How many link up from the first, those left out included.
 * @property {number} omitted How many of them a filtered export left out.
 * @property {string} head The hash of the last of them.
 * @property {string[]} signers Fingerprints.
 * @property {boolean} pinned Only signers who were named in advance were accepted.
 * @property {Record<string, unknown> | null} filter An export's filter.
 * @property {string} summary
 */

/** @type {(from: number, to: number) => string} */
const eventsWere = (from, to) => (from >= to ? `Event ${from} was` : `Events ${from} to ${to} were`)

export class ChainWalk {
  /** @type {Head} */
  head = { seq: 0, hash: GENESIS }
  /** @type {Problem | null} */
  problem = null
  /** @type {Record<string, unknown> | null} */
  filter = null
  /** Events that the log must hold, known from somewhere else. @type {Head[]} */
  expected = []

  #omitted = 0
  #signedUpTo = 0
  /** Named last, because a checkpoint narrows the damage down better. @type {number | null} */
  #unexpected = null
  /** @type {Set<string>} */
  #signers = new Set()
  /** Only the rest of the log tells a removed event from one that was moved or cut. */
  #searching = false
  #trusted

  /** @param {string[] | null} trusted Fingerprints, or null to accept any signer. */
  constructor(trusted) {
    this.#trusted = trusted
  }

  /** Reading on would not change the result. */
  get settled() {
    return this.problem !== null && !this.#searching
  }

  /** @type {(kind: Problem['kind'], seq: number | null, message: string) => void} */
  fail(kind, seq, message) {
    this.problem ??= { kind, seq, message }
  }

  /** @param {Link} link */
  event(link) {
    if (this.problem) return this.#search(link)
    const { seq, hash } = this.head
    const linked = (link.previous ?? hash) === hash && link.hash === eventHash(hash, link.contentHash)
    if (!linked || link.seq !== seq + 1) return this.#diagnose(link, linked)
    this.head = link
    if (link.previous === null) this.#omitted++
    if (this.expected.some((known) => known.seq === link.seq && known.hash !== link.hash))
      this.#unexpected ??= link.seq
  }

  /** @type {(link: Link, linked: boolean) => void} */
  #diagnose(link, linked) {
    const { seq: last, hash } = this.head
    const next = last + 1
    const inPlace = linked || link.previous === hash || link.hash === eventHash(hash, link.contentHash)
    if (inPlace || (link.previous === null && link.seq === next))
      return this.fail('edited', next, `Event ${next} was edited: its content does not match its hash.`)
    if (link.seq < next)
      return this.fail(
        'inserted',
        next,
        `An extra event, numbered ${link.seq}, was put in after event ${last}.`,
      )
    if (link.seq === next && link.hash === eventHash(link.previous ?? '', link.contentHash)) {
      const seq = last > this.#signedUpTo ? last : next
      return this.fail(
        'edited',
        seq,
        `Event ${seq} was edited and given a new hash, which breaks its link to its neighbour.`,
      )
    }
    this.fail('removed', next, `${eventsWere(next, link.seq - 1)} removed.`)
    this.#searching = true
  }

  /** @param {Link} link */
  #search(link) {
    if (!this.#searching) return
    const next = this.head.seq + 1
    if (link.hash === eventHash(this.head.hash, link.contentHash) || link.previous === this.head.hash) {
      this.problem = { kind: 'reordered', seq: next, message: `Event ${next} was moved to later in the log.` }
      this.#searching = false
    } else if (this.problem?.kind === 'cut')
      this.problem = { kind: 'removed', seq: next, message: `${eventsWere(next, link.seq - 1)} removed.` }
  }

  /** Follows the last event that it covers. @param {import('./format.mjs').Checkpoint} checkpoint */
  checkpoint(checkpoint) {
    if (this.problem) return
    const { from, seq, hash } = checkpoint
    const first = this.#signedUpTo + 1
    if (!isSigned(checkpointText(checkpoint), checkpoint))
      return this.fail(
        'rewritten',
        first,
        `${eventsWere(first, this.head.seq)} rewritten, or the checkpoint was: its signature is not valid.`,
      )
    if (seq > this.head.seq) {
      this.#searching = true
      return this.#cut(seq)
    }
    if (from > first) return this.#unsigned(from - 1)
    if (seq < this.head.seq)
      return this.fail('reordered', seq + 1, `Event ${seq + 1} was moved ahead of the checkpoint before it.`)
    if (hash !== this.head.hash)
      return this.fail(
        'rewritten',
        first,
        `The log was rewritten between events ${first} and ${seq}: their hashes link up, but are not the ones that were signed.`,
      )
    this.signer(checkpoint.key, first)
    this.#signedUpTo = seq
  }

  /**
   * @param {string} key A key whose signature was valid.
   * @param {number | null} seq The first event that it signed, or null where it signed a file.
   */
  signer(key, seq) {
    const fingerprint = fingerprintOf(key)
    this.#signers.add(fingerprint)
    if (this.#trusted && !this.#trusted.includes(fingerprint))
      this.fail(
        'signer',
        seq,
        `${seq ? `Event ${seq}` : 'The export'} was signed by ${fingerprint}, which is not the expected signer. If you know that key, name it with --signer.`,
      )
  }

  /** @param {number} to */
  #cut(to) {
    const next = this.head.seq + 1
    this.fail('cut', next, `${eventsWere(next, to)} cut from the end.`)
  }

  /** @param {number} to */
  #unsigned(to) {
    const first = this.#signedUpTo + 1
    this.fail(
      'unsigned',
      first,
      `${eventsWere(first, to)} not signed: either added by someone without the key, or a checkpoint was removed.`,
    )
  }

  /** Call once there are no more events. */
  end() {
    const furthest = Math.max(0, ...this.expected.map(({ seq }) => seq))
    if (furthest > this.head.seq) this.#cut(furthest)
    if (this.#signedUpTo < this.head.seq) this.#unsigned(this.head.seq)
    const seq = this.#unexpected
    if (seq)
      this.fail(
        'rewritten',
        seq,
        `Event ${seq} is not the one that was written: the log was rewritten at or before it.`,
      )
  }

  /** @returns {Verification} */
  result() {
    const { problem, head, filter } = this
    const events = `${head.seq.toLocaleString('en-US')} event${head.seq === 1 ? '' : 's'}`
    const leftOut =
      this.#omitted > 0 ? `, of which the filter leaves out ${this.#omitted.toLocaleString('en-US')}` : ''
    return {
      intact: problem === null,
      problem,
      events: head.seq,
      omitted: this.#omitted,
      head: head.hash,
      signers: [...this.#signers],
      pinned: this.#trusted !== null,
      filter,
      summary: problem?.message ?? `The log is intact: ${events}${leftOut}.`,
    }
  }
}

/**
 * Reads the value of `--signer`: fingerprints with commas between. Returns null if it is not that.
 * @param {string} text
 */
export function parseSigners(text) {
  const signers = text.split(',').map((signer) => signer.replaceAll(/[\s:]/g, '').toLowerCase())
  return signers.every((signer) => /^[0-9a-f]{64}$/.test(signer)) ? signers : null
}
