import { z } from 'zod'
import { parseJson } from '../../../core/json.ts'
import { count } from '../../../core/words.ts'
import { proxiedFetch } from '../../../platform/proxy.ts'
import { headersFor } from '../model-client/http.ts'
import { clip } from '../tokens.ts'
import { defineTool, Mistake, type Tool } from './tool.ts'

const TAVILY_URL = 'https://api.tavily.com/search'
const LONGEST_QUERY = 400
const SEARCH_MS = 30_000

const answer = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), content: z.string() })),
})

const causes: Record<number, string> = {
  401: 'Tavily refused its key; check it in Settings',
  403: 'Tavily refused its key; check it in Settings',
  429: 'Tavily is limiting the rate of searches',
  432: "the Tavily plan's limit is used up",
  433: "the Tavily account's spending limit is used up",
}

export function webSearch(key: string, url = TAVILY_URL): Tool {
  let lasting: Mistake | undefined
  const failed = (cause: string) => new Mistake(cause, `The search failed: ${cause}. Go on without it.`)
  return defineTool(
    'web_search',
    'Search the web for documentation. Never put code from the project in the query.',
    z.object({ query: z.string().trim().min(1) }),
    async (args, { masker, modelSession }, room) => {
      if (lasting) throw lasting
      const query = (await masker.mask(args.query)).slice(0, LONGEST_QUERY)
      const response = await proxiedFetch(url, {
        method: 'POST',
        headers: headersFor(key),
        body: JSON.stringify({ query, max_results: 5, search_depth: 'basic' }),
        signal: AbortSignal.any([modelSession.signal, AbortSignal.timeout(SEARCH_MS)]),
      })
        .then(async (sent) => ({ status: sent.status, body: parseJson(await sent.text()) }))
        .catch(() => Promise.reject(failed('Tavily could not be reached')))
      const results = answer.safeParse(response.body).data?.results
      if (!results) {
        const mistake = failed(causes[response.status] ?? `Tavily answered with status ${response.status}`)
        if (response.status in causes && response.status !== 429) lasting = mistake
        throw mistake
      }
      const entries = results.map(({ title, url, content }) => `${title}\n${url}\n${content}`)
      const text = clip(await masker.mask(entries.join('\n\n')), room)
      return { text: text || 'Nothing was found.', detail: count(results.length, 'result') }
    },
  )
}
