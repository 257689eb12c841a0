import type { ReactNode } from 'react'

/** Each row ends with one more cell, for its actions. */
export const RosterTable = ({ columns, children }: { columns: string[]; children: ReactNode }) => (
  <table className="table roster">
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column}>{column}</th>
        ))}
        <th>
          <span className="offscreen">Actions</span>
        </th>
      </tr>
    </thead>
    <tbody>{children}</tbody>
  </table>
)
