import { create } from 'zustand'

export type Pane = 'overview' | 'review' | 'changes' | 'policy' | 'audit' | 'settings'
export type SettingsSection = 'model' | 'checks' | 'people' | 'team' | 'general'

interface Navigation {
  pane: Pane
  settingsSection: SettingsSection
  /** The change that the Changes pane shows. */
  changeId: string | null
  /** What the Audit pane was asked to narrow itself to. */
  auditFocus: { changeId?: string; runId?: string } | null
  auditDialog: 'verify' | 'export' | null
}

export const useNavigation = create<Navigation>(() => ({
  pane: 'overview',
  settingsSection: 'model',
  changeId: null,
  auditFocus: null,
  auditDialog: null,
}))

export const goTo = (pane: Pane) => useNavigation.setState({ pane, changeId: null, auditFocus: null })
export const showChange = (changeId: string | null) => useNavigation.setState({ pane: 'changes', changeId })
export const showAudit = (auditFocus: Navigation['auditFocus']) =>
  useNavigation.setState({ pane: 'audit', auditFocus })
export const showAuditDialog = (auditDialog: Navigation['auditDialog']) =>
  useNavigation.setState({ pane: 'audit', auditDialog })
export const showSettings = (settingsSection: SettingsSection) =>
  useNavigation.setState({ pane: 'settings', settingsSection })
