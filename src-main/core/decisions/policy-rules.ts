import { z } from 'zod'
import { demands, type PathRule, type Policy } from './policy.ts'

const balanced = (open: string, close: string) => (glob: string) =>
  glob.split(open).length === glob.split(close).length

/** One leading slash means the project's top, so only the folders that projects lie in give a disk's path away. */
const onDisk =
  /(^|\/)\.\.(\/|$)|^([a-z]+:\/|~\w*\/|\/\/|\$\{?[A-Z]+\}?\/|%\w+%|\/(home|users|root|tmp|var|private|opt|srv|usr|mnt|media|volumes|work|workspaces?)\/[^*])/i

export const MUST_BE_RELATIVE = 'must be relative to the project, such as "src/billing/**"'

const isList = (glob: string) =>
  /[,;|]|\*\s|\s\*|\s#/.test(glob.replace(/\[[^\]]*\]/g, '').replace(/\{.*\}/, '{}'))

// A glob that can never match would leave its paths unguarded without a word.
export const pathRuleSchema = z.strictObject(
  {
    glob: z
      .string('must be text, such as "infra/**"')
      .trim()
      .max(500, 'must be at most 500 characters')
      .regex(/[^./]/, 'must name a file or folder; write "**" for all')
      .refine((glob) => !glob.includes('\\'), 'must use / between folders')
      .refine((glob) => !glob.startsWith('!'), "can't start with !, since no rule lifts another")
      .refine((glob) => !onDisk.test(glob), MUST_BE_RELATIVE)
      .refine(
        (glob) => !/[\p{Cc}\p{Cf}\u00A0\uFFFD“”]/u.test(glob),
        'holds an invisible or pasted character; type it again',
      )
      .refine(balanced('{', '}'), 'has a { or } without its partner')
      .refine(balanced('[', ']'), 'has a [ or ] without its partner')
      .refine((glob) => !/\{[^}]*,\s/.test(glob), 'must have no space after a comma in { }')
      .refine((glob) => !/\{(\s|[^}]*\s[,}])/.test(glob), 'must have no space around the choices in { }')
      .refine(
        (glob) => !/^\{([^}]*,)?\.?\/|^\{[^}]*\/(,[^}]*)?\}$/.test(glob),
        'has a choice in { } that starts or ends with /',
      )
      .refine((glob) => !isList(glob), 'must be one glob; give each its own rule, or write {a,b}/*')
      .refine((glob) => !/^(["'`]).*\1$/.test(glob), 'must not hold its own quotes')
      .refine((glob) => !/^\^|\$$/.test(glob), 'must be a glob such as "src/**", not a regular expression')
      .refine((glob) => !/.\/\.?\//.test(glob), 'must have no // or /./ in it'),
    effect: z.enum(['deny', 'protect'], 'must be deny or protect'),
    reason: z
      .string('must be text')
      .max(500, 'must be at most 500 characters')
      .nullish()
      .transform((reason) => (reason ?? '').replace(/[\s\p{Cc}]+/gu, ' ').trim()),
  },
  'must have a glob, an effect and a reason',
)

const thresholds = [
  'autoApproveBelow',
  'approvalFrom',
  'dualApprovalFrom',
  'maxFiles',
  'maxChangedLines',
] as const

function weakened({ glob, effect }: PathRule, rules: PathRule[]): string[] {
  const effects = rules.filter((rule) => rule.glob === glob).map((rule) => rule.effect)
  if (effects.includes('deny') || effects.includes(effect)) return []
  return [
    effects.length > 0 ? `${glob} is protected, no longer denied` : `the ${effect} rule ${glob} is gone`,
  ]
}

/** Each way in which `after` asks for less than `before`. */
export function loosenings(before: Policy, after: Policy): string[] {
  return [
    ...thresholds
      .filter((key) => after[key] > before[key])
      .map((key) => `${key} rose from ${before[key]} to ${after[key]}`),
    ...(after.requesterMayApprove && !before.requesterMayApprove ? ['requesters may now approve'] : []),
    ...demands.filter((key) => before[key] && !after[key]).map((key) => `${key} is off`),
    ...before.pathRules.flatMap((rule) => weakened(rule, after.pathRules)),
  ]
}
