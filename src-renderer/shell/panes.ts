import { GitPullRequestArrow, LayoutDashboard, Scale, ScanSearch, ScrollText, Settings } from 'lucide-react'
import { deferred } from '../components/deferred.tsx'
import type { Pane } from './navigation.ts'

/** Each pane is loaded when it is first shown. */
export const panes = {
  overview: { icon: LayoutDashboard, View: deferred(() => import('../overview/overview-pane.tsx')) },
  review: { icon: ScanSearch, View: deferred(() => import('../review/review-pane.tsx')) },
  changes: { icon: GitPullRequestArrow, View: deferred(() => import('../changes/changes-pane.tsx')) },
  policy: { icon: Scale, View: deferred(() => import('../policy/policy-pane.tsx')) },
  audit: { icon: ScrollText, View: deferred(() => import('../audit/audit-pane.tsx')) },
  settings: { icon: Settings, View: deferred(() => import('../settings/settings-pane.tsx')) },
} satisfies Record<Pane, unknown>
