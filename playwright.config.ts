import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test',
  testMatch: '**/test/{e2e,install}/*.spec.ts',
  // The tests run real checks in a real window; the limits only catch a hang.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  workers: 2,
  // Electron's debugger now and then drops a call. The report still names a test that needed a second try.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: true,
  reporter: 'list',
})
