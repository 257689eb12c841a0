import type { ComponentProps } from 'react'

/** A button that reads as part of a sentence. */
export const Link = ({ className = '', ...rest }: ComponentProps<'button'>) => (
  <button type="button" className={`link ${className}`} {...rest} />
)
