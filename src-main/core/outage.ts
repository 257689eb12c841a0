import { Refusal } from './refusal.ts'

/** A part that is down or damaged. Its message says where that part is, which is only for whoever runs it. */
export class Outage extends Refusal {
  readonly part: 'store' | 'queue'

  constructor(part: Outage['part'], message: string, options?: ErrorOptions) {
    super('unavailable', message, options)
    this.part = part
  }
}

/** A refusal's words for a server's users, and for the log that they can read. */
export const publicMessage = (refusal: Refusal): string =>
  refusal instanceof Outage
    ? `The server can't use its ${refusal.part}. Try again later; its own log has the details.`
    : refusal.message
