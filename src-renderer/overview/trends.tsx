import type { RequestOutput } from '../../src-preload/contract.ts'
import { count, number } from '../components/format.ts'
import { type Bar, DayChart } from './day-chart.tsx'

type Day = RequestOutput<'overview.show'>['days'][number]

export function Trends({ days }: { days: Day[] }) {
  const sum = (amountOf: (day: Day) => number) => days.reduce((total, day) => total + amountOf(day), 0)
  const bars = (valuesOf: (day: Day) => Bar['values']) =>
    days.map((day) => ({ day: day.day, values: valuesOf(day) }))
  const tokensOf = ({ inputTokens, outputTokens }: Day) => inputTokens + outputTokens
  const decisions = sum((day) => day.decisions)
  const scores = sum((day) => (day.risk?.mean ?? 0) * day.decisions)
  const events = sum((day) => day.events)
  return (
    <div className="overview-row">
      <DayChart
        title="Risk"
        tone="sign"
        top={100}
        headline={
          decisions > 0
            ? {
                figure: String(Math.round(scores / decisions)),
                unit: `on average, in ${count(decisions, 'decision')}`,
              }
            : { figure: '0', unit: 'decisions' }
        }
        names={{ part: 'Mean', whole: 'Highest' }}
        bars={bars(({ risk }) => risk && { part: risk.mean, whole: risk.max })}
        nothing="No change was decided."
      />
      <DayChart
        title="Activity"
        tone="accent"
        headline={{
          figure: number(events),
          unit: `${events === 1 ? 'event' : 'events'}, ${count(
            sum((day) => day.runs),
            'run',
          )}`,
        }}
        names={{ part: 'Decisions', whole: 'Events' }}
        bars={bars((day) => (day.events > 0 ? { part: day.decisions, whole: day.events } : null))}
        nothing="Nothing was recorded."
      />
      <DayChart
        title="Tokens"
        tone="good"
        headline={{ figure: number(sum(tokensOf)), unit: 'in and out' }}
        names={{ part: 'Out', whole: 'All' }}
        bars={bars((day) => (tokensOf(day) > 0 ? { part: day.outputTokens, whole: tokensOf(day) } : null))}
        nothing="No model has used any."
      />
    </div>
  )
}
