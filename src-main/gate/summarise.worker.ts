export { summariseWithHunks } from './summarise.ts'
