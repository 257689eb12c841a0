import { useCaseNamed, useCaseNames, type UseCases } from './use-cases.ts'

const entries = await Promise.all(useCaseNames.map(async (name) => [name, await useCaseNamed(name)]))

/** For the doors that describe every use case. Importing this loads the whole service. */
export const useCases = Object.fromEntries(entries) as UseCases
