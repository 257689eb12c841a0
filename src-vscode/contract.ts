export type * from '../src-main/clients/editor/contract.ts'
