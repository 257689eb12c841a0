import { useState } from 'react'
import { number } from '../components/format.ts'
import type { Tone } from '../components/labels.ts'
import { Card } from '../components/page.tsx'

export interface Bar {
  /** In UTC, as 2026-03-01. */
  day: string
  /** The bar's height, and that of its solid part. null on a day with nothing to draw. */
  values: { whole: number; part: number } | null
}

interface DayChartProps {
  title: string
  tone: Tone
  /** The figure for the whole span, and what it counts. */
  headline: { figure: string; unit: string }
  names: { whole: string; part: string }
  bars: Bar[]
  /** The top of the scale, where the data does not set it. */
  top?: number
  /** What to say in place of bars when there are none. */
  nothing: string
}

const short = new Intl.NumberFormat('en-US', { notation: 'compact' })
const dayFormat = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' })
const dayName = (day: string) => dayFormat.format(new Date(day))
const percent = (share: number) => `${100 * share}%`

/** The least round number that is not below `value`, and whose half is whole. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value))
  return [2, 4, 6, 8, 10].map((times) => times * unit).find((round) => round >= value) ?? value
}

function Column({ index, of, share }: { index: number; of: number; share: number }) {
  // The smallest amount still shows.
  const height = Math.max(share, 0.02)
  return (
    <rect
      x={percent((index + 0.14) / of)}
      width={percent(0.72 / of)}
      y={percent(1 - height)}
      height={percent(height)}
    />
  )
}

const Figures = ({ title, names, bars }: Pick<DayChartProps, 'title' | 'names' | 'bars'>) => (
  <div className="offscreen">
    <table aria-label={`${title} by day`}>
      <thead>
        <tr>
          <th>Day</th>
          <th>{names.part}</th>
          <th>{names.whole}</th>
        </tr>
      </thead>
      <tbody>
        {bars.map(
          ({ day, values }) =>
            values && (
              <tr key={day}>
                <th scope="row">{dayName(day)}</th>
                <td>{number(values.part)}</td>
                <td>{number(values.whole)}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  </div>
)

/** A bar for each day. Pointing at one reads it out in the key, and a screen reader gets a table. */
export function DayChart({ title, tone, headline, names, bars, top, nothing }: DayChartProps) {
  const [pointed, setPointed] = useState<string | null>(null)
  const latest = bars.findLast(({ values }) => values)
  const read = bars.find(({ day }) => day === pointed) ?? latest
  const scale = top ?? roundUp(Math.max(1, ...bars.map(({ values }) => values?.whole ?? 0)))
  const keyed = (series: 'part' | 'whole') => (
    <span data-series={series}>
      {names[series]} <strong>{read?.values ? number(read.values[series]) : '–'}</strong>
    </span>
  )
  return (
    <Card title={title}>
      <p className="chart-headline clip muted">
        <span className="stat-value">{headline.figure}</span> {headline.unit}
      </p>
      <div className="chart" data-tone={tone}>
        {!latest && <p className="chart-nothing muted small">{nothing}</p>}
        <svg aria-hidden onPointerLeave={() => setPointed(null)}>
          {(latest ? [0, 0.5, 1] : [0]).map((share) => (
            <g key={share}>
              <line x2="100%" y1={percent(1 - share)} y2={percent(1 - share)} />
              <text x={-6} y={percent(1 - share)} dy={3} textAnchor="end">
                {short.format(scale * share)}
              </text>
            </g>
          ))}
          {bars.map(({ day, values }, index) => (
            <g key={day} data-pointed={day === pointed} onPointerEnter={() => setPointed(day)}>
              <rect
                className="chart-slot"
                x={percent(index / bars.length)}
                width={percent(1 / bars.length)}
                height="100%"
              />
              {values && (
                <g data-series="whole">
                  <Column index={index} of={bars.length} share={values.whole / scale} />
                </g>
              )}
              {values && values.part > 0 && (
                <g data-series="part">
                  <Column index={index} of={bars.length} share={values.part / scale} />
                </g>
              )}
            </g>
          ))}
          <text y="100%" dy={15}>
            {dayName(bars[0]!.day)}
          </text>
          <text x="100%" y="100%" dy={15} textAnchor="end">
            {dayName(bars.at(-1)!.day)}
          </text>
        </svg>
        {latest && read && (
          <p className="chart-key row wrap muted small" aria-hidden>
            <span className="grow">{dayName(read.day)}</span>
            {keyed('part')}
            {keyed('whole')}
          </p>
        )}
      </div>
      {latest && <Figures title={title} names={names} bars={bars} />}
    </Card>
  )
}
