import type { Node } from 'oxc-parser'
import type { Resolver } from '../../languages/javascript/resolver.ts'
import type { SyntaxTree } from '../../languages/javascript/syntax-tree.ts'
import type { Trick } from './tricks.ts'

export interface JsFile {
  path: string
  isTest: boolean
  /** It is run as a program, not imported. */
  isProgram: boolean
  tree: SyntaxTree
  resolver: Resolver
}

export type Detector = (node: Node, file: JsFile) => Trick | null

const runners =
  'test|vitest|@vitest/[^>]+|@jest/(globals|expect)|jest|jest-circus|expect|mocha|chai|tape|tap|ava|uvu[^>]*|should|jasmine[^>]*|bun:test'

export const runnerModule = new RegExp(`^<(${runners})(/[^>]*)?>`)

export const testGlobals =
  'describe|it|test|expect|suite|jest|vi|vitest|jasmine|mocha|chai|(before|after)(Each|All)|__(vitest|jest|coverage)\\w*'
