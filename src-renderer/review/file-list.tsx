import { FileSearch } from 'lucide-react'
import { useMemo } from 'react'
import type { Project } from '../../src-main/core/project.ts'
import { useQuery } from '../bridge/use-query.ts'
import { fileName } from '../components/format.ts'
import { Empty, Loaded } from '../components/states.tsx'
import { VirtualList } from '../components/virtual-list.tsx'
import { useRemembered } from '../shell/remembered.ts'
import { showSurface, useReview } from './store.ts'

const itself = (path: string) => path

export function FileList({ project }: { project: Project }) {
  const files = useQuery('project.files', { path: project.path }, { on: 'never' })
  const selected = useReview(({ surface }) => (surface.kind === 'file' ? surface.path : null))
  const [search, setSearch] = useRemembered(`files ${project.path}`, '')
  const shown = useMemo(() => {
    const wanted = search.trim().toLowerCase()
    return wanted ? files.data?.filter((path) => path.toLowerCase().includes(wanted)) : files.data
  }, [files.data, search])
  return (
    <>
      <div className="toolbar list-filter">
        <input
          className="input small grow"
          type="search"
          aria-label="Filter files"
          placeholder="Filter"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <Loaded query={{ ...files, data: shown }}>
        {(paths) =>
          paths.length === 0 ? (
            <Empty icon={FileSearch} title={search ? 'No file matches' : 'This folder has no files'}>
              Ignored files are not listed.
            </Empty>
          ) : (
            <div className="fill file-list">
              <VirtualList
                label="Files"
                items={paths}
                keyOf={itself}
                rowHeight={25}
                selected={selected}
                onSelect={(path) => showSurface({ kind: 'file', path })}
              >
                {(path) => (
                  <p className="clip" title={path}>
                    {fileName(path)}{' '}
                    <span className="muted small">{path.slice(0, Math.max(0, path.lastIndexOf('/')))}</span>
                  </p>
                )}
              </VirtualList>
            </div>
          )
        }
      </Loaded>
    </>
  )
}
