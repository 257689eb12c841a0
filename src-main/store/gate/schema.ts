import type { Kysely } from 'kysely'

export interface GateTables {}

export async function createGateTables(_db: Kysely<unknown>, _dialect: 'sqlite' | 'postgres') {}
