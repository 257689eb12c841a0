/** A filter in a line, with the names that an export states it by. */
export const filterWords = (filter: object): string =>
  Object.entries(filter)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(', ')
