import {
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type Uri,
} from 'vscode'
import type { Change, Job, Question, Run, Tone } from '../contract.ts'
import type { Folder } from '../folder.ts'
import { oneLine, paragraphs } from '../text.ts'

/** What a command is about, when it comes from a row. */
export interface Subject {
  folder?: Folder
  change?: Change
  path?: string
  line?: number
  job?: Job
  run?: Run
  question?: Question
}

export interface Node extends Subject {
  /** Tells it from its siblings when the tree is drawn again, where the label does not. */
  key?: string
  label: string
  description?: string
  tooltip?: string
  icon?: ThemeIcon
  /** Gives it the icon that the theme has for such a file. */
  file?: Uri
  /** Runs on a click, with this node. */
  command?: string
  /** Words that the manifest's menus look for. */
  offers?: string[]
  children?: Node[]
  expanded?: boolean
}

const tones: Partial<Record<Tone, [icon: string, colour: string]>> = {
  good: ['pass', 'testing.iconPassed'],
  warning: ['warning', 'list.warningForeground'],
  bad: ['error', 'list.errorForeground'],
}

export function iconOf(tone: Tone, name?: string): ThemeIcon {
  const [usual, colour] = tones[tone] ?? ['circle-small-filled']
  return new ThemeIcon(name ?? usual, colour ? new ThemeColor(colour) : undefined)
}

/** A tree that is drawn from a function. */
export class Tree implements TreeDataProvider<Node> {
  readonly #roots: () => Node[]
  readonly #ids = new WeakMap<Node, string>()
  readonly #changed = new EventEmitter<undefined>()
  readonly onDidChangeTreeData = this.#changed.event
  #drawn = ''

  constructor(roots: () => Node[]) {
    this.#roots = roots
  }

  /** Drawing again drops an open tooltip, and a click that is on its way, so only a difference does it. */
  update(): void {
    const wanted = JSON.stringify(this.#roots(), (name, value: unknown) => {
      if (name === 'change') return (value as Change | undefined)?.digest
      return name === 'folder' || name === 'run' ? undefined : value
    })
    if (wanted !== this.#drawn) this.#changed.fire(undefined)
    this.#drawn = wanted
  }

  getChildren(parent?: Node): Node[] {
    const nodes = parent ? (parent.children ?? []) : this.#roots()
    const taken = new Map<string, number>()
    for (const node of nodes) {
      // VS Code would keep a row folded that once had nothing under it.
      const key = `${node.key ?? node.label}${node.children?.length ? '+' : ''}`
      taken.set(key, (taken.get(key) ?? 0) + 1)
      this.#ids.set(node, `${parent ? this.#ids.get(parent) : ''}/${key}#${taken.get(key)}`)
    }
    return nodes
  }

  getTreeItem(node: Node): TreeItem {
    const { Collapsed, Expanded, None } = TreeItemCollapsibleState
    const folding = node.expanded ? Expanded : Collapsed
    const item = new TreeItem(oneLine(node.label), node.children?.length ? folding : None)
    item.id = this.#ids.get(node)
    item.description = oneLine(node.description ?? '')
    // A string is shown as it is, where a MarkdownString could hold links and images.
    item.tooltip = node.tooltip ?? paragraphs(node.label, node.description)
    item.accessibilityInformation = {
      label: oneLine([node.label, node.description].filter(Boolean).join(', ')),
    }
    item.iconPath = node.icon
    item.resourceUri = node.file
    item.contextValue = node.offers?.join(' ')
    if (node.command)
      item.command = { title: node.label, command: `countersign.${node.command}`, arguments: [node] }
    return item
  }
}
