import { z } from 'zod'
import { signer } from '../../audit/inputs.ts'
import { parseSigners } from '../../core/audit/chain.ts'
import { firstFew } from '../../core/words.ts'
import { differences, topOf } from '../../project/git-trees.ts'
import { gitPrefix, rangeEnds } from '../../project/git.ts'
import { identifyFolder } from '../../project/identify.ts'
import { type Rejection, walkSignedRange } from '../../project/signed-range/walk.ts'
import { parseInput } from '../../use-case/use-case.ts'

const FILES_SHOWN = 200

const input = z.object({ path: z.string().min(1), range: z.string().min(1), signer: signer.unwrap() })

function whyRejected(rejection: Rejection): string {
  switch (rejection.kind) {
    case 'damaged':
      return 'its statement is damaged, or has been edited since it was signed'
    case 'other-signer':
      return `it is signed by another key, ${rejection.signer}`
    case 'other-repository':
      return 'its statement was made for another repository'
    case 'repeated':
      return "its statement is a copy of an earlier commit's"
    case 'other-edits':
      return rejection.differing.length > 0
        ? `its edits are not those that were signed (see ${firstFew(rejection.differing)})`
        : 'its statement signs other edits, or ones that begin before this range'
  }
}

/** Needs no store, server or actor, so that a stranger can use it. Only reads, and runs nothing of the repository's. */
export async function verifySignatures(given: z.input<typeof input>) {
  const request = parseInput(input, given)
  const { path: root } = await identifyFolder(request.path)
  const { base, from, to } = await rangeEnds(root, request.range)
  const [top, prefix] = await Promise.all([topOf(root), gitPrefix(root)])
  const { accepted, rejected, unsigned } = await walkSignedRange(top, base, to, parseSigners(request.signer)!)
  const edited = [...(await differences(top, from, to)).keys()]
  const inside = edited.filter((path) => path.startsWith(prefix))
  const uncovered = unsigned.filter(({ path }) => path.startsWith(prefix))
  return {
    covered: uncovered.length === 0,
    files: inside.length,
    /** Edited files of the repository that lie outside the folder, and are not checked. */
    outside: edited.length - inside.length,
    /** Some statement that counts was approved or signed under demo identity. */
    demoIdentity: accepted.some(({ statement }) => statement.predicate.identity === 'demo'),
    changes: accepted.map(({ commit, signer: signedBy, statement: { predicate } }) => ({
      id: predicate.change.id,
      title: commit.subject,
      digest: predicate.change.digest,
      approvers: predicate.approvals.map(({ actor }) => actor),
      commit: commit.id,
      signer: signedBy,
      proof: predicate.proof.result,
      identity: predicate.identity,
    })),
    rejected: rejected.map((rejection) => ({
      commit: rejection.commit.id,
      title: rejection.commit.subject,
      kind: rejection.kind,
      problem: whyRejected(rejection),
    })),
    uncovered: uncovered.slice(0, FILES_SHOWN).map(({ path, commit }) => ({
      path,
      line: null,
      problem: `edited in ${commit.id.slice(0, 10)} "${commit.subject}"`,
      commit: commit.id,
    })),
    uncoveredCount: uncovered.length,
  }
}

export type SignatureCheck = Awaited<ReturnType<typeof verifySignatures>>
