import { readFileSync } from 'node:fs'
import { XMLParser } from 'fast-xml-parser'
import { messageOf } from '../../core/refusal.ts'
import type { JunitJob } from './junit.ts'
import { emptyReading, type Reading } from './reading.ts'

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

/** pytest's class name is the module's dotted path, then any classes. */
function pytestPlace({ classname = '', file = '' }: Element): { file: string; titles: string[] } {
  const path = file.replaceAll('\\', '/')
  const module = path.replace(/\.\w+$/, '').replaceAll('/', '.')
  const rest = `${classname}.`.startsWith(`${module}.`) ? classname.slice(module.length + 1) : classname
  return { file: path, titles: [rest] }
}

function readCase(test: Element, suites: string[], reading: Reading): void {
  const { framework } = reading
  const place =
    framework === 'pytest' ? pytestPlace(test) : { file: test.file, titles: [...suites, test.classname] }
  const file = place.file || null
  const problem = test.failure?.[0] ?? test.error?.[0]
  const message = problem && [problem.message, problem['#text']?.slice(-8000)].filter(Boolean).join('\n')
  const name = [...new Set(place.titles), test.name].filter(Boolean).join(' > ')
  const wholeFile = framework === 'pytest' ? !test.classname : test.name === test.file
  if (!wholeFile) {
    reading.tests.push({
      name,
      file,
      status: problem ? 'failed' : test.skipped ? 'skipped' : 'passed',
      message,
    })
  } else if (message !== undefined) reading.loadErrors.push({ file, message })
}

function readSuite(suite: Element, suites: string[], reading: Reading): void {
  for (const test of suite.testcase ?? []) readCase(test, suites, reading)
  for (const inner of suite.testsuites ?? []) readSuite(inner, suites, reading)
  for (const inner of suite.testsuite ?? []) readSuite(inner, [...suites, inner.name ?? ''], reading)
}

function read(file: string, framework: JunitJob['framework']): Reading {
  const reading = emptyReading(framework)
  try {
    readSuite(parser.parse(readFileSync(file, 'utf8'), true) as Element, [], reading)
  } catch (error) {
    reading.loadErrors.push({ file: null, message: `${file} is not JUnit XML: ${messageOf(error)}` })
  }
  return reading
}

export const readFiles = ({ files, framework }: JunitJob): Reading[] =>
  files.map((file) => read(file, framework))
