/** A tick that runs on into a signature, above the line it is signed on. */
export const Logo = ({ size }: { size: number }) => (
  <svg
    width={size}
    height={size}
    viewBox="0 0 32 32"
    fill="none"
    strokeLinecap="round"
    strokeLinejoin="round"
    aria-hidden
  >
    <path
      d="M4 15l4.5 5.5L19 5.5c1.5-2-1.5-3-2.5.5L14 18.5c-.5 2.5 1.5 2.5 3 .5s2.5-3 3-1 1.5 2.5 3 1.2 3-1.7 5-1.2"
      stroke="currentColor"
      strokeWidth="2.2"
    />
    <path d="M4 26.5h24" stroke="#8ea4ff" strokeWidth="2.2" />
  </svg>
)
