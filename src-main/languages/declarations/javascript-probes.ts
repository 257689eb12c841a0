// Puts in the calls of resources/behaviour/preload.cjs. Every function keeps its name, its length and its type.
import type { FunctionNode, Node, NodeOf, SyntaxTree } from '../javascript/syntax-tree.ts'
import { type Insertion, type Probes, withInsertions } from './declaration.ts'
import { DEFAULT_EXPORT, isFactorySite, type Scope, type Site, sitesIn } from './javascript-sites.ts'
import { statementsOf } from './javascript.ts'

const PROBES = '__countersign()?'
/** The object that a factory returns, which its methods may not know as `this`. */
const MADE = '__countersignMade'
const quote = JSON.stringify

const entryOf = ({ body, start, type }: Scope): number =>
  body.findLast((each) => 'directive' in each && each.directive)?.end ??
  (type === 'Program' ? start : start + 1)

/** An arrow function has no `arguments`, so they are put together again from its parameters. */
function valueOf(tree: SyntaxTree, pattern: Node | null): string {
  switch (pattern?.type) {
    case 'Identifier':
      return pattern.name
    case 'RestElement':
      return `...${valueOf(tree, pattern.argument)}`
    case 'AssignmentPattern': {
      const value = valueOf(tree, pattern.left)
      const isPlain = pattern.right.type === 'Literal' && pattern.left.type === 'Identifier'
      return isPlain ? `(${value} === ${tree.source(pattern.right)} ? undefined : ${value})` : value
    }
    case 'ArrayPattern':
      return `[${pattern.elements.map((each) => valueOf(tree, each)).join()}]`
    case 'ObjectPattern': {
      const fields = pattern.properties.map((each) => {
        if (each.type === 'RestElement') return valueOf(tree, each)
        const [key, value] = [tree.source(each.key), valueOf(tree, each.value)]
        return `...(${value} === undefined ? {} : {${each.computed ? `[${key}]` : key}: ${value}})`
      })
      return `{${fields.join()}}`
    }
    default:
      return 'undefined'
  }
}

/** `first` runs before the body. `last` runs however it ends, or with `isPlain` only when it runs to its end. */
function around(
  tree: SyntaxTree,
  node: FunctionNode,
  first: string,
  last: string,
  isPlain: boolean,
): Insertion[] {
  const [open, close] = isPlain || !last ? [first, `;${last}`] : [`${first}try{`, `}finally{${last}}`]
  const body = node.body!
  if (body.type === 'BlockStatement')
    return [
      [entryOf(body), `;${open}`],
      [body.end - 1, close],
    ]
  return [
    [tree.text.lastIndexOf('=>', body.start) + 2, `{${open}return(`],
    [node.end, `)${close}}`],
  ]
}

const bornOf = ({ access, owner }: Site) =>
  `${PROBES}.born(__countersignCall, this, this?.constructor === ${access} ? ${quote(owner)} : null);`

function recording(tree: SyntaxTree, site: Site, id: string): [first: string, last: string] {
  const { node, role } = site.function!
  const isArrow = node.type === 'ArrowFunctionExpression'
  const args = isArrow ? `[${node.params.map((each) => valueOf(tree, each)).join()}]` : 'arguments'
  const { factory } = site
  const receiver = role === 'function' || role === 'constructor' ? 'undefined' : factory ? MADE : 'this'
  const onlyReads = role === 'getter' || node.generator || factory?.hasState === false
  const member = onlyReads || (role === 'method' && !node.async && site.word)
  const enter = `${PROBES}.enter(${quote(id)}, ${receiver}, ${args}, ${quote(member)})`
  const first = `const __countersignCall = ${receiver === MADE ? `${MADE} && ` : ''}${enter};`
  if (isFactorySite(site))
    return [
      `let ${MADE};${first}`,
      `${PROBES}.born(__countersignCall, ${MADE}, ${MADE} && ${quote(site.owner)}, 'factory')`,
    ]
  if (role !== 'constructor') return [first, `${PROBES}.leave(__countersignCall)`]
  return [first, bornOf(site)]
}

/** A class with no constructor gets one, since its objects too are made again by calling it. */
function constructorFor(site: Site, body: NodeOf<'ClassBody'>): Insertion {
  const hasBase = body.parent && 'superClass' in body.parent && body.parent.superClass
  const first = `const __countersignCall = ${PROBES}.enter(${quote(site.name)}, undefined, __args);`
  return [
    body.start + 1,
    `constructor(...__args){${first}${hasBase ? 'super(...__args);' : ''}${bornOf(site)}}`,
  ]
}

function callerOf({ access, word, function: own }: Site): string {
  const holder = access.includes('.') ? access.replace(/\.[^.]+$/, '') : 'undefined'
  const calls = {
    function: `Reflect.apply(${access}, ${holder}, __args)`,
    constructor: `Reflect.construct(${access}, __args)`,
    method: `Reflect.apply(__self.${word}, __self, __args)`,
    getter: `__self.${word}`,
    setter: `void (__self.${word} = __args[0])`,
  }
  return `(__self, __args) => ${calls[own!.role]}`
}

/** Lets the probes find the scope's functions and classes. Nothing is read until they ask. */
function declaring(path: string, sites: Site[], { ids }: Probes): string {
  const names = sites.flatMap(({ access, name, word, owner, isImport }) =>
    access && !isImport && (owner ? [`new ${owner}`, owner].includes(name) : !access.includes('.'))
      ? `[${quote(owner ?? word)}]: () => ${access}`
      : [],
  )
  const callers = sites.flatMap((site) =>
    site.function && Object.hasOwn(ids, site.name) ? `${quote(ids[site.name])}: ${callerOf(site)}` : [],
  )
  return `\n;${PROBES}.declare(${quote(path)}, globalThis, {${[...new Set(names)].join()}}, {${callers.join()}});\n`
}

function naming(node: Node, { text }: SyntaxTree): Insertion[] {
  if (!node.type.endsWith('Declaration'))
    return [
      [node.parent!.start, `let ${DEFAULT_EXPORT};`],
      [node.start, `${DEFAULT_EXPORT} = `],
    ]
  const keyword = /\bclass\b|\bfunction\b\s*\*?/.exec(text.slice(node.start))!
  return [[node.start + keyword.index + keyword[0].length, ` ${DEFAULT_EXPORT} `]]
}

export function withJavaScriptProbes(tree: SyntaxTree, probes: Probes): string {
  const { path, text, program } = tree
  const sites = sitesIn(tree)
  const unnamed = sites.find((site) => site.unnamed && (site.function || site.owner))?.unnamed
  const insertions: Insertion[] = [[program.hashbang ? program.hashbang.end + 1 : 0, '// @ts-nocheck\n']]
  if (unnamed) insertions.push(...naming(unnamed, tree))
  for (const [scope, own] of Map.groupBy(sites, (site) => site.scope))
    if (scope !== program) insertions.push([entryOf(scope), declaring(path, own, probes)])

  for (const site of sites) {
    const marks = probes.marks.filter(({ name }) => name === site.name)
    const marking = (statement: number) =>
      marks
        .flatMap((each) => (each.statement === statement ? `${PROBES}.mark(${quote(each.mark)});` : []))
        .join('')
    if (site.function) {
      const id = Object.hasOwn(probes.ids, site.name) && probes.mode === 'record' && probes.ids[site.name]
      const [first, last] = id ? recording(tree, site, id) : ['', '']
      const isPlain = site.function.role === 'constructor'
      if (id || marking(-1))
        insertions.push(...around(tree, site.function.node, first + marking(-1), last, isPlain))
      if (id && isFactorySite(site)) insertions.push([site.factory!.result.start, ` ${MADE} = `])
    }
    const [body] = site.nodes
    if (!site.function && body?.type === 'ClassBody' && probes.mode === 'record')
      insertions.push(constructorFor(site, body))
    for (const [index, { start }] of marks.length > 0 ? statementsOf(site).entries() : [])
      if (marking(index)) insertions.push([start, `;${marking(index)}`])
  }
  const own = sites.filter((site) => site.scope === program && (unnamed || !site.unnamed))
  const finder = `function __countersign() { return globalThis.process?.countersignBehaviour?.(${quote(probes.token)}) }\n`
  return withInsertions(text, insertions) + declaring(path, own, probes) + finder
}
