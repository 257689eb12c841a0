import { sqliteConnections } from './sqlite-connections.ts'

export const { query, close } = sqliteConnections()
