import { deferred } from '../components/deferred.tsx'

// Monaco is most of the page's code, so it is loaded only once an editor is wanted.
export const DiffEditor = deferred(() => import('./diff-editor.tsx'))
export const FileEditor = deferred(() => import('./file-editor.tsx'))
