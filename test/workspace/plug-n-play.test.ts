import { expect, test } from 'vitest'
import { bytesOf, textOf } from '../../src-main/core/bytes.ts'
import { relocatePackageMap } from '../../src-main/workspace/plug-n-play.ts'

test.each([
  ['./', './'],
  ['./.yarn/cache/ms.zip/node_modules/ms/', './.yarn/cache/ms.zip/node_modules/ms/'],
  ['./.yarn/__virtual__/a-virtual-1/1/packages/a/', './.yarn/__virtual__/a-virtual-1/1/packages/a/'],
  ['../.yarn/berry/cache/ms.zip/node_modules/ms/', '../../../.yarn/berry/cache/ms.zip/node_modules/ms/'],
  [
    './.yarn/__virtual__/b-virtual-2/2/.yarn/berry/b.zip/',
    './.yarn/__virtual__/b-virtual-2/4/.yarn/berry/b.zip/',
  ],
])('from a copy, the package at %s is at %s', (before, after) => {
  const map = (location: string) => `"packageLocation": "${location}",\\\n`
  const folders = { top: '/home/ann/shop', from: '/home/ann/shop', to: '/home/ann/data/copy/shop' }
  expect(textOf(relocatePackageMap(bytesOf(map(before)), folders))).toBe(map(after))
})
