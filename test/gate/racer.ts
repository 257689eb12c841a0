// A second process at the same gate. It tries what it is sent, and answers with how each try ended.
import { openStore } from '../../src-main/store/store.ts'
import { gateOver } from '../support/gate.ts'

const options = JSON.parse(process.argv[2])
const store = await openStore(options)
const gate = await gateOver(store, options.home)

process.on('message', async ({ action, who, change }) => {
  const attempt = action === 'approve' ? gate.approve(who, change) : gate.lease(who, [change])
  process.send(
    await attempt.then(
      () => 'done',
      (error) => error.code ?? error.stack,
    ),
  )
})
process.on('disconnect', () => store.close())
process.send('ready')
