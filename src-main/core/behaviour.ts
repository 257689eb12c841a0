// Where the old and the new code differ, worded once for every door. No input shows that they are equivalent.
import type { Behaviour, Compared, Difference, NotCompared, Verdict } from './evidence.ts'
import { count, firstFew } from './words.ts'

type Measured = Pick<Verdict, 'behaviour'>

const inputsOf = ({ tested, neighbours }: Compared): number => tested.inputs + neighbours.inputs

const differingOf = ({ tested, neighbours }: Compared): number => tested.differ + neighbours.differ

/** Such as `quote([""])`, or `Cart {items: []}.total()` for a method. */
export function callText({ function: name, receiver, input }: Difference): string {
  return `${receiver ? `${receiver}.${name.split('.').at(-1)}` : name}(${input})`
}

const past: Record<string, string> = {
  throws: 'threw',
  rejects: 'rejected',
  hangs: 'hung',
  crashes: 'crashed',
  exits: 'exited',
  yields: 'yielded',
}

function wasText(before: string): string {
  const [, verb = '', rest = ''] = /^(\w+)( .*|$)/s.exec(before) ?? []
  return Object.hasOwn(past, verb) ? `${past[verb]}${rest}` : `was ${before}`
}

export const changeText = ({ before, after }: Difference): string => `${wasText(before)}, now ${after}`

export function testedText({ tested, alike }: Difference): string {
  const others = alike > 0 ? `; ${count(alike, 'more input')} like it` : ''
  return `${tested ? 'a test makes this call' : 'no test makes this call'}${others}`
}

export const describeDifference = (difference: Difference): string =>
  `${callText(difference)}  ${changeText(difference)}  (${testedText(difference)})`

export function describeCompared(compared: Compared): string {
  const inputs = count(inputsOf(compared), 'input')
  const differing = differingOf(compared)
  const result = differing === 0 ? `no difference on ${inputs}` : `differs on ${differing} of ${inputs}`
  const reached = compared.standsFor.map(({ function: name }) => name)
  return `${compared.function}: ${result}${reached.length > 0 ? `, called for ${firstFew(reached)}` : ''}`
}

export const describeNotCompared = ({ function: name, reason }: NotCompared): string => `${name}: ${reason}`

function ending({ unfinished, stopped }: Behaviour): string {
  if (!unfinished) return ''
  return stopped ? ' It was stopped early.' : ' The time ran out with inputs left to try.'
}

/** null when it has not run, or the change has no code to compare. */
export function behaviourSentence({ behaviour }: Measured): string | null {
  if (!behaviour) return null
  const { inputs, compared, notCompared, differences } = behaviour
  if (inputs === 0) return notCompared.length > 0 ? 'Nothing could be compared with the old code.' : null
  const differing = Math.max(
    differences.length,
    compared.reduce((sum, each) => sum + differingOf(each), 0),
  )
  const of = `${count(inputs, 'input')}${compared.length > 0 ? ` to ${count(compared.length, 'function')}` : ''}`
  const found =
    differing === 0
      ? `No difference from the old code on ${of}.`
      : `It differs from the old code on ${differing.toLocaleString('en-US')} of ${of}.`
  return found + ending(behaviour)
}

/** Why a change can't be called unchanged, or null. What was not compared never counts in its favour. */
export function whyNotUnchanged({ behaviour }: Measured): string | null {
  if (!behaviour) return 'nothing could be compared'
  const { inputs, differences, notCompared } = behaviour
  const [first] = differences
  if (first) return `${callText(first)} ${changeText(first)}`
  const left = firstFew(notCompared.map(({ function: name, reason }) => `${name} (${reason})`))
  if (inputs === 0) return `nothing could be compared${left && `: ${left}`}`
  if (left) return `a part of it was not compared: ${left}`
  return behaviour.unfinished ? 'the comparison was cut short' : null
}
