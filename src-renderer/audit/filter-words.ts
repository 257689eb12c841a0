/** A filter in a line. It may come from an exported file, so it can hold anything. */
export const filterWords = (filter: object): string =>
  Object.entries(filter)
    .map(
      ([name, value]) =>
        `${name.replace(/Id$/, '')}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    )
    .join(', ')
