// The groups, tests and hooks that a file declares as it loads, and the order in which they then run.

const newGroup = (name) => ({ name, members: [], before: [], after: [], beforeEach: [], afterEach: [] })

let openGroup = newGroup('')

export function startSuite() {
  openGroup = newGroup('')
  return openGroup
}

/** `run(step, state)` carries the test out. `state` is the object that its group's hooks share. */
export function addTest(name, run) {
  openGroup.members.push({ name, run })
}

export function addHook(kind, run) {
  openGroup[kind].push(run)
}

export function addGroup(name, declare) {
  const parent = openGroup
  openGroup = newGroup(name)
  parent.members.push(openGroup)
  try {
    declare()
  } finally {
    openGroup = parent
  }
}

/** Calls a test or hook that may take a `done` callback after its other arguments. */
export function callWithDone(body, self, args, step) {
  if (body.length <= args.length) return body.call(self, ...args)
  let finished = false
  return new Promise((resolve, reject) => {
    const done = (error) => {
      if (finished) step.fail('done() was called twice.')
      finished = true
      if (error) reject(error)
      else resolve()
    }
    Promise.resolve(body.call(self, ...args, done)).catch(reject)
  })
}

async function runHooks(hooks, step, state) {
  for (const hook of hooks) await step.perform(() => hook(step, state))
}

export async function runGroup(group, step, outer = { beforeEach: [], afterEach: [], state: {} }) {
  const state = Object.create(outer.state)
  const beforeEach = [...outer.beforeEach, ...group.beforeEach]
  const afterEach = [...group.afterEach, ...outer.afterEach]
  await runHooks(group.before, step, state)
  for (const member of step.failure === null ? group.members : []) {
    const child = step.child(member.name)
    if (child && member.members) {
      await runGroup(member, child, { beforeEach, afterEach, state })
    } else if (child) {
      await runHooks(beforeEach, child, state)
      if (child.failure === null) await child.perform(() => member.run(child, state))
      await runHooks(afterEach, child, state)
    }
  }
  await runHooks(group.after, step, state)
}
