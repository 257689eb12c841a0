import {
  GitPullRequestArrow,
  LayoutDashboard,
  type LucideIcon,
  Scale,
  ScanSearch,
  ScrollText,
  Settings,
} from 'lucide-react'
import { type ComponentType, lazy } from 'react'
import type { Pane } from './navigation.ts'

/** Each pane is loaded when it is first shown. */
export const panes: Record<Pane, { icon: LucideIcon; View: ComponentType }> = {
  overview: { icon: LayoutDashboard, View: lazy(() => import('../overview/overview-pane.tsx')) },
  review: { icon: ScanSearch, View: lazy(() => import('../review/review-pane.tsx')) },
  changes: { icon: GitPullRequestArrow, View: lazy(() => import('../changes/changes-pane.tsx')) },
  policy: { icon: Scale, View: lazy(() => import('../policy/policy-pane.tsx')) },
  audit: { icon: ScrollText, View: lazy(() => import('../audit/audit-pane.tsx')) },
  settings: { icon: Settings, View: lazy(() => import('../settings/settings-pane.tsx')) },
}
