import { posix } from 'node:path'
import type { FileSummary } from '../change.ts'
import { count, firstFew } from '../words.ts'
import type { Factor, MatchedRule } from './decision.ts'
import { changedLines, countedFiles, proofOf, type Facts } from './facts.ts'
import { placeOf, proofSummary, testsTouched } from './guardrails.ts'
import type { Policy } from './policy.ts'
import { isUnmeasured, linesNotRun, missedTests, shortcutsOf } from './strength-rules.ts'

const MAX_SCORE = 100
const POINTS_AT_LIMIT = 15

const MANIFEST =
  /^(package\.json|requirements.*\.txt|pyproject\.toml|setup\.py|go\.mod|cargo\.toml|gemfile|pom\.xml|build\.gradle(\.kts)?)$/i

const factor = (id: string, label: string, points: number, detail: string): Factor => ({
  id,
  label,
  points,
  detail,
})

/** Worth `points` when there is anything in `items`. */
const forAny = (id: string, label: string, points: number, items: readonly string[]): Factor =>
  factor(id, label, items.length > 0 ? points : 0, firstFew([...new Set(items)]))

/** Rises evenly up to the limit, jumps past it, and then rises with each doubling. */
function sizePoints(amount: number, limit: number): number {
  if (amount <= limit) return Math.ceil((POINTS_AT_LIMIT * amount) / limit)
  return Math.min(70, 35 + 10 * Math.floor(Math.log2(amount / limit)))
}

function sizeFactors(facts: Facts, { maxFiles, maxChangedLines }: Policy): Factor[] {
  const [files, lines] = [countedFiles(facts).length, changedLines(facts)]
  return [
    factor(
      'files',
      'Files changed',
      sizePoints(files, maxFiles),
      `${count(files, 'file')}; the limit is ${maxFiles}`,
    ),
    factor(
      'lines',
      'Lines changed',
      sizePoints(lines, maxChangedLines),
      `${count(lines, 'line')}; the limit is ${maxChangedLines}`,
    ),
  ]
}

function fileFactors(facts: Facts, rules: MatchedRule[]): Factor[] {
  const files = countedFiles(facts)
  const ruled = (effect: MatchedRule['effect']) =>
    rules.flatMap((rule) => (rule.effect === effect ? rule.paths : []))
  const where = (holds: (file: FileSummary) => boolean) => files.filter(holds).map((file) => file.path)
  const tests = testsTouched(facts).map(placeOf)
  const deleted = where((file) => file.kind === 'deleted')
  const binary = where((file) => file.binary)
  const manifests = where((file) => MANIFEST.test(posix.basename(file.path)))
  return [
    forAny('denied_path', 'Denied path', MAX_SCORE, ruled('deny')),
    forAny('protected_path', 'Protected path', 40, ruled('protect')),
    forAny('tests_touched', 'Changes existing tests', 25, tests),
    forAny('deletes', 'Deletes files', 10, deleted),
    forAny('binary', 'Binary files, which no diff shows', 10, binary),
    forAny('manifest', 'Package manifest', 10, manifests),
    forAny('executable', 'Makes a file executable', 5, facts.madeExecutable),
  ]
}

function contentFactors({ inspection: { destructive, secrets, gaming }, commands }: Facts): Factor[] {
  return [
    forAny('destructive_command', 'Destructive command', 45, destructive.map(placeOf)),
    forAny('secret', 'Adds a secret', 45, secrets.map(placeOf)),
    forAny('gaming', 'May game the tests', 45, gaming.map(placeOf)),
    forAny('commands', "Runs commands, which can't be undone", 10, commands),
  ]
}

function proofFactors(facts: Facts): Factor[] {
  const { evidence } = facts
  if (!evidence) return [factor('proof', 'No checks ran', 20, proofSummary(facts))]
  const proof = proofOf(facts)
  const points = { proven: 0, passing: 5, untested: 15, failing: 40 }[proof]
  return [
    factor('proof', `Proof is ${proof}`, points, proofSummary(facts)),
    factor(
      'provisional',
      'Provisional evidence',
      evidence.scope === 'provisional' ? 5 : 0,
      'The full suite has not run',
    ),
    factor(
      'agent_evidence',
      'Evidence from an agent',
      evidence.reportedByAgent ? 10 : 0,
      'No workstation has confirmed it',
    ),
  ]
}

function strengthFactors(facts: Facts): Factor[] {
  const shortcuts = shortcutsOf(facts).map(({ path, line }) => `${path}:${line}`)
  return [
    forAny('shortcut', 'Takes a shortcut', 30, shortcuts),
    forAny('missed', 'Its test still fails', 20, missedTests(facts)),
    forAny('not_run', 'Lines that no test runs', 5, linesNotRun(facts)),
    factor('unmeasured', 'Coverage is not known', isUnmeasured(facts) ? 5 : 0, 'It could not be measured'),
  ]
}

function authorFactors({ engines, modelRisk }: Facts): Factor[] {
  const opinion = { low: 0, medium: 10, high: 30 }[modelRisk?.level ?? 'low']
  return [
    factor(
      'search',
      'Found by search',
      engines.includes('repair') ? 10 : 0,
      'It may fit the tests and still be wrong',
    ),
    factor('model_risk', `The model rates the risk ${modelRisk?.level}`, opinion, modelRisk?.reason ?? ''),
  ]
}

/** Largest first. Their points add up to the score, so the last ones give way where it would pass 100. */
export function riskFactors(facts: Facts, policy: Policy, rules: MatchedRule[]): Factor[] {
  let left = MAX_SCORE
  return [
    ...fileFactors(facts, rules),
    ...contentFactors(facts),
    ...proofFactors(facts),
    ...strengthFactors(facts),
    ...sizeFactors(facts, policy),
    ...authorFactors(facts),
  ]
    .filter(({ points }) => points > 0)
    .toSorted((a, b) => b.points - a.points)
    .map((whole) => {
      const points = Math.min(whole.points, left)
      left -= points
      if (points === whole.points) return whole
      return {
        ...whole,
        points,
        detail: `${whole.detail} (worth ${whole.points}, but the score stops at ${MAX_SCORE})`,
      }
    })
}
