import { within } from '../javascript/parse.ts'
import { javaScriptAtoms } from '../javascript/running-code.ts'
import { ancestors, isFunction, type Node, runs, type SyntaxTree } from '../javascript/syntax-tree.ts'
import { lineIndex } from '../line-index.ts'
import { type Declaration, type Export, type Literal, mentionsIn, type Parameter } from './declaration.ts'
import { keyOf, pathOf } from './javascript-names.ts'
import { DEFAULT_EXPORT, isFactorySite, type Site, sitesIn } from './javascript-sites.ts'

/** A class's body stands first among its constructor's nodes, only to say where the class is. */
const codeOf = ({ nodes }: Site) => nodes.filter(({ type }) => type !== 'ClassBody')

/** A factory's methods are declarations of their own. */
const partedFrom = (site: Site): Node[] =>
  isFactorySite(site)
    ? [...site.factory!.methods.values()].flatMap(({ body, params }) => [body!, ...params])
    : []

function nodesOf(site: Site): Node[] {
  const parted = partedFrom(site)
  return codeOf(site).flatMap((root) => within(root, (node) => runs(node) && !parted.includes(node)))
}

export const statementsOf = (site: Site): Node[] =>
  nodesOf(site).filter(
    (node) =>
      (node.parent?.type === 'BlockStatement' ||
        (node.parent?.type === 'SwitchCase' && node.parent.test !== node)) &&
      !('directive' in node && node.directive) &&
      !node.type.startsWith('TS'),
  )

function literalOf(node: Node, line: number): Literal[] {
  if (node.type === 'TemplateElement') return [{ kind: 'text', text: node.value.cooked ?? '', line }]
  if (node.type !== 'Literal') return []
  if ('regex' in node) return [{ kind: 'pattern', text: node.regex.pattern, line }]
  if (typeof node.value === 'string') return [{ kind: 'text', text: node.value, line }]
  const sign = node.parent?.type === 'UnaryExpression' && node.parent.operator === '-' ? '-' : ''
  return typeof node.value === 'number' ? [{ kind: 'number', text: sign + node.value, line }] : []
}

function parameterOf(tree: SyntaxTree, given: Node, aliases: Map<string, string>): Parameter {
  const node = given.type === 'TSParameterProperty' ? given.parameter : given
  const bound =
    node.type === 'AssignmentPattern' ? node.left : node.type === 'RestElement' ? node.argument : node
  const annotation = [node, bound]
    .map((each) => 'typeAnnotation' in each && each.typeAnnotation)
    .find(Boolean)
  const type = annotation ? tree.source(annotation).replace(/^:\s*/, '') : ''
  return {
    name: bound.type === 'Identifier' ? bound.name : '',
    isOptional: node.type === 'AssignmentPattern' || ('optional' in node && node.optional === true),
    isRest: node.type === 'RestElement',
    type: type.replaceAll(/\w+/g, (word) => aliases.get(word) ?? word),
  }
}

/** By each local name or path, the name that it is exported under. */
function exportsOf({ program }: SyntaxTree, sites: Site[]): Map<string, Omit<Export, 'callee'>> {
  const found = new Map<string, Omit<Export, 'callee'>>()
  const add = (module: Export['module'], local: string, name: string) =>
    found.set(local, { module, name, isDefault: name === 'default' })
  add('esm', DEFAULT_EXPORT, 'default')
  for (const main of ['module.exports', 'exports']) add('commonjs', main, 'default')
  for (const node of program.body) {
    if (node.type === 'ExportNamedDeclaration' && !node.source)
      for (const { local, exported } of node.specifiers)
        add('esm', pathOf(local) ?? '', keyOf({ key: exported, computed: false }) ?? '')
  }
  for (const { access, nodes, word, name, scope } of sites) {
    const [node] = nodes as [Node]
    const top = [...ancestors(node)].at(-2)
    const root = access.split('.')[0]!
    const direct = /^(?:module\.)?exports\.([^.]+)/.exec(access)
    if (scope !== program) continue
    if (name.startsWith('export ') && node.type === 'Identifier')
      add(access === DEFAULT_EXPORT ? 'esm' : 'commonjs', node.name, word)
    else if (direct) add('commonjs', direct[0], direct[1]!)
    else if (top?.type === 'ExportNamedDeclaration' && top.declaration) add('esm', root, root)
    else if (top?.type === 'ExportDefaultDeclaration') add('esm', root, 'default')
  }
  return found
}

function exportOf(site: Site, exports: ReturnType<typeof exportsOf>): Export | null {
  const parts = site.access.split('.')
  for (let length = parts.length; length > 0 && site.scope.type === 'Program'; length--) {
    const local = parts.slice(0, length).join('.')
    const found = exports.get(local)
    if (!found) continue
    const own = /exports$|^__/.test(local) ? (site.owner ?? site.word) : local
    const name = found.isDefault ? own.replace(/^default$/, 'subject') : found.name
    const callee = [name, ...parts.slice(length)].join('.')
    return { ...found, name, callee: site.function?.role === 'constructor' ? `new ${callee}` : callee }
  }
  return null
}

/** A plain function that uses `this` needs an object that only its caller knows. */
function needsThis({ function: own, access }: Site): boolean {
  if (own?.role !== 'function' || access.includes('.')) return false
  const inOwnScope = (node: Node) => !isFunction(node) || node.type === 'ArrowFunctionExpression'
  return within(own.node, inOwnScope).some(({ type }) => type === 'ThisExpression')
}

export function javaScriptDeclarations(tree: SyntaxTree): Declaration[] {
  const place = lineIndex(tree.text)
  const linesOf = ({ start, end }: Node) => ({ line: place(start).line, lastLine: place(end - 1).line })
  const sites = sitesIn(tree)
  const exports = exportsOf(tree, sites)
  const aliases = new Map(
    tree.nodes.flatMap((node) =>
      node.type === 'TSTypeAliasDeclaration'
        ? [[node.id.name, tree.source(node.typeAnnotation)] as const]
        : [],
    ),
  )
  // An import's own atoms are left out when nothing in the same piece uses it.
  const atomsOf = (node: Node, without: Node[]) =>
    node.type.startsWith('Import') && node.type.endsWith('Specifier')
      ? [tree.source(node)]
      : javaScriptAtoms({ ...tree, text: '', program: node as SyntaxTree['program'] }, without).map(
          ({ text }) => text,
        )

  return sites.flatMap((site): Declaration[] => {
    const { name, word, owner, function: own } = site
    const fingerprint = codeOf(site)
      .flatMap((node) => atomsOf(node, partedFrom(site)))
      .join('\n')
    if (!fingerprint && !owner) return []
    const nodes = nodesOf(site)
    const decorators = site.nodes.flatMap((node) => ('decorators' in node && node.decorators) || [])
    const parameters = own?.node.params.map((each) => parameterOf(tree, each, aliases)) ?? []
    return [
      {
        name,
        word,
        owner,
        ...linesOf(own?.role === 'constructor' ? own.node : site.nodes[0]!),
        fingerprint,
        mentions: mentionsIn(
          nodes.flatMap((node): [string, number][] =>
            node.type.endsWith('Identifier') && 'name' in node
              ? [
                  [
                    `${node.type === 'PrivateIdentifier' ? '#' : ''}${node.name as string}`,
                    place(node.start).line,
                  ],
                ]
              : [],
          ),
        ),
        literals: nodes.flatMap((node) => literalOf(node, place(node.start).line)),
        statements: statementsOf(site).map(linesOf),
        callable:
          own && !needsThis(site)
            ? {
                role: own.role,
                parameters: parameters.filter((each) => each.name !== 'this'),
                wrappers: decorators.map(tree.source).join(),
              }
            : null,
        exported: exportOf(site, exports),
        isImport: site.isImport ?? false,
      },
    ]
  })
}
