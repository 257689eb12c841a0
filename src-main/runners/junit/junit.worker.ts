import { readFileSync } from 'node:fs'
import { XMLParser } from 'fast-xml-parser'
import { messageOf } from '../../core/refusal.ts'
import type { JunitCase, JunitReport } from './read.ts'

interface Element {
  name?: string
  classname?: string
  file?: string
  message?: string
  '#text'?: string
  testsuites?: Element[]
  testsuite?: Element[]
  testcase?: Element[]
  failure?: Element[]
  error?: Element[]
  skipped?: Element[]
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
})

function readCase(test: Element, suites: string[]): JunitCase {
  const problem = test.failure?.[0] ?? test.error?.[0]
  return {
    name: test.name ?? '',
    classname: test.classname ?? '',
    file: test.file || null,
    suites,
    status: problem ? 'failed' : test.skipped ? 'skipped' : 'passed',
    message: problem && [problem.message, problem['#text']?.slice(-8000)].filter(Boolean).join('\n'),
  }
}

const readSuite = (suite: Element, suites: string[]): JunitCase[] => [
  ...(suite.testcase ?? []).map((test) => readCase(test, suites)),
  ...(suite.testsuites ?? []).flatMap((inner) => readSuite(inner, suites)),
  ...(suite.testsuite ?? []).flatMap((inner) => readSuite(inner, [...suites, inner.name ?? ''])),
]

function read(path: string): JunitReport {
  try {
    return { path, cases: readSuite(parser.parse(readFileSync(path, 'utf8'), true) as Element, []) }
  } catch (error) {
    return { path, cases: [], problem: `${path} is not JUnit XML: ${messageOf(error)}` }
  }
}

export const readFiles = (paths: string[]): JunitReport[] => paths.map(read)
