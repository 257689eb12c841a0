import type { Node } from 'oxc-parser'
import type { Resolver } from '../../languages/javascript/resolver.ts'
import type { SyntaxTree } from '../../languages/javascript/syntax-tree.ts'
import { tracesOf } from '../../runners/registry.ts'
import type { Trick } from './tricks.ts'

export interface JsFile {
  path: string
  isTest: boolean
  /** It configures a test runner. */
  isConfig: boolean
  /** It is run as a program, not imported. */
  isProgram: boolean
  tree: SyntaxTree
  resolver: Resolver
}

export type Detector = (node: Node, file: JsFile) => Trick | null

export const runnerModule = new RegExp(`^<(${tracesOf('.js', 'modules')})(/[^>]*)?>`)

export const testGlobals = `describe|it|test|expect|suite|(before|after)(Each|All)|${tracesOf('.js', 'globals')}`
