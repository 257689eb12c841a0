import { expect, test } from 'vitest'
import { defaultPolicy } from '../../src-main/core/decisions/default-policy.ts'
import { loosenings } from '../../src-main/core/decisions/policy-rules.ts'
import { parsePolicy, policyYaml } from '../../src-main/core/decisions/policy-text.ts'

const defaults = defaultPolicy(false)
const parse = (text) => parsePolicy(text, defaults)
const yaml =
  'approvalFrom: 50 # stricter\npathRules:\n  - glob: "billing/**"\n    effect: deny\n    reason: Ask finance.\n'
const expected = {
  ...defaults,
  approvalFrom: 50,
  pathRules: [{ glob: 'billing/**', effect: 'deny', reason: 'Ask finance.' }],
}

test.each([
  ['YAML', yaml],
  ['CRLF and a BOM', `\uFEFF${yaml.replaceAll('\n', '\r\n')}`],
  ['a reason over two lines', yaml.replace('Ask finance.', '|\n      Ask\n      finance.')],
  ['a document marker', `---\n${yaml}`],
  ['JSON', JSON.stringify(expected)],
  [
    'JSON with tabs, CRLF and a BOM',
    `\uFEFF${JSON.stringify(expected, null, '\t').replaceAll('\n', '\r\n')}`,
  ],
])('reads %s', (_, text) => expect(parse(text)).toEqual(expected))

test('missing keys take the defaults, and what is exported reads back', () => {
  expect(parse('{}')).toEqual(defaults)
  expect(parsePolicy('{}', defaultPolicy(true)).requesterMayApprove).toBe(false)
  for (const policy of [defaults, parse('approvalFrom: 0')]) expect(parse(policyYaml(policy))).toEqual(policy)
})

test('a threshold that is left out keeps its place among the others', () => {
  expect(parse('approvalFrom: 90').dualApprovalFrom).toBe(90)
  expect(parse('dualApprovalFrom: 20')).toMatchObject({ approvalFrom: 20, autoApproveBelow: 20 })
})

test.each(['/config.js', '/src/**', 'My Docs/**', '{,src/}a.js', 'app/[id]/**', 'routes/$id/**', 'a[,]b'])(
  'takes the glob %s',
  (glob) =>
    expect(parse(JSON.stringify({ pathRules: [{ glob, effect: 'deny' }] })).pathRules[0].glob).toBe(glob),
)

const rule = (glob) => `maxFiles: 3\npathRules:\n  - effect: deny\n    glob: ${glob}\n`

test.each([
  ['maxFiles: 3\naprovalFrom: 50\n', 'line 2: "aprovalFrom" is not a key here'],
  ['maxFiles: 3\r\n\r\napprovalFrom: high\r\n', 'line 3: approvalFrom must be a whole number from 0 to 100'],
  ['approvalFrom: 150', 'line 1: approvalFrom must be a whole number'],
  ['maxFiles: 0', 'line 1: maxFiles must be a whole number of 1 or more'],
  ['requesterMayApprove: no', 'line 1: requesterMayApprove must be true or false'],
  [
    'approvalFrom: 20\nautoApproveBelow: 40',
    'line 2: autoApproveBelow (40) must not be above approvalFrom (20)',
  ],
  ['maxFiles: 3\nmaxFiles: 300\n', 'line 2: Map keys must be unique'],
  ['{\n "maxFiles": 3,\n "approvalFrom": "x"\n}', 'line 3: approvalFrom'],
  ['maxFiles: 3\n---\nmaxFiles: 4\n', 'line 2:'],
  ['pathRules:\n', 'line 1: pathRules must be a list of rules; write [] for none'],
  [
    'pathRules:\n  - { glob: a, effect: deny }\n  - { glob: b, effect: allow }\n',
    'line 3: pathRules[1].effect must be deny or protect',
  ],
  ['pathRules:\n  - effect: deny\n', 'line 2: pathRules[0].glob must be text'],
  [
    'pathRules:\n  - effect: deny\n    path: a\n',
    'line 3: "path" is not a key here; the keys are glob, effect, reason',
  ],
  [rule('*.pem'), 'line 4: a value that starts with * must be in quotes'],
  [rule('infra\\prod'), 'line 4: pathRules[0].glob must use / between folders'],
  [rule('"!src/**"'), "line 4: pathRules[0].glob can't start with !"],
  [rule('../other/**'), 'line 4: pathRules[0].glob must be relative to the project'],
  [rule('"*.{pem, key}"'), 'line 4: pathRules[0].glob must have no space after a comma'],
  [
    'approvalFrom: 70\ndualApprovalFrom: 50',
    'line 2: dualApprovalFrom (50) must not be below approvalFrom (70)',
  ],
  [rule('/home/ada/shop/src/**'), 'must be relative to the project'],
  [rule('$HOME/shop/**'), 'must be relative to the project'],
  [rule('a/*, b/*'), 'must be one glob'],
  [rule('a/* b/*'), 'must be one glob'],
  [rule('a;b'), 'must be one glob'],
  [rule('"{a/,b/}"'), 'starts or ends with /'],
  [rule(`'"*.pem"'`), 'must not hold its own quotes'],
  [rule('^src/.*'), 'not a regular expression'],
  [rule('src//a'), 'must have no //'],
  [rule('"*.{pem"'), 'line 4: pathRules[0].glob has a { or } without its partner'],
  [rule('“infra/**”'), 'line 4: pathRules[0].glob holds an invisible or pasted character'],
  ['maxFiles: "3"', 'without quotes'],
  ['- 1\n- 2\n', 'line 1: it must be a set of keys and values'],
  ['# nothing\n', 'line 1: it is empty'],
  ['m\0a\0x\0', 'save it as UTF-8'],
  ['#'.repeat(1_100_000), 'over 1 MB'],
])('refuses bad policy %#', (text, message) => expect(() => parse(text)).toThrow(message))

test('says each way in which a policy got looser', () => {
  const rules = (...pairs) => pairs.map(([glob, effect]) => ({ glob, effect, reason: '' }))
  const strict = {
    ...defaults,
    requesterMayApprove: false,
    pathRules: rules(['a', 'deny'], ['b', 'protect']),
  }
  const lax = { ...defaults, maxFiles: 20, pathRules: rules(['a', 'protect']) }
  expect(loosenings(strict, lax)).toEqual([
    'maxFiles rose from 10 to 20',
    'requesters may now approve',
    'a is protected, no longer denied',
    'the protect rule b is gone',
  ])
  expect(loosenings(lax, strict)).toEqual([])
})
