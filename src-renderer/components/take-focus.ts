/** As a `ref`, gives an element the focus when it appears. */
export const takeFocus = (element: HTMLElement | null): void => element?.focus()
