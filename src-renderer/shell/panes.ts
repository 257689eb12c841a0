import { GitPullRequestArrow, LayoutDashboard, Scale, ScanSearch, ScrollText, Settings } from 'lucide-react'
import { deferred } from '../components/deferred.tsx'
import OverviewPane from '../overview/overview-pane.tsx'
import type { Pane } from './navigation.ts'

/** Each pane but the first is loaded when it is first shown. */
export const panes = {
  overview: { icon: LayoutDashboard, View: OverviewPane },
  review: { icon: ScanSearch, View: deferred(() => import('../review/review-pane.tsx')) },
  changes: { icon: GitPullRequestArrow, View: deferred(() => import('../changes/changes-pane.tsx')) },
  policy: { icon: Scale, View: deferred(() => import('../policy/policy-pane.tsx')) },
  audit: { icon: ScrollText, View: deferred(() => import('../audit/audit-pane.tsx')) },
  settings: { icon: Settings, View: deferred(() => import('../settings/settings-pane.tsx')) },
} satisfies Record<Pane, unknown>
