/** Calls the API with a token, and gives the status and the parsed body. */
export function apiClient(url: string, token?: string) {
  const send = async (method: string, path: string, body?: unknown, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    })
    return { status: response.status, headers: response.headers, body: JSON.parse(await response.text()) }
  }
  return {
    send,
    get: (path: string, headers = {}) => send('GET', path, undefined, headers),
    post: (path: string, body: unknown = {}, headers = {}) => send('POST', path, body, headers),
    put: (path: string, body: unknown) => send('PUT', path, body),
    /** A use case through its generic route. A refusal is thrown. */
    async call(name: string, input = {}) {
      const { status, body } = await send('POST', `/api/call/${name}`, input)
      if (status !== 200) throw new Error(`${name}: ${status} ${body.error.message}`)
      return body
    },
  }
}

/** Adds a person to a team, and gives their token. */
export async function enrol(admin: ReturnType<typeof apiClient>, id: string, role: string): Promise<string> {
  await admin.call('actor.add', { id, role })
  return (await admin.call('token.create', { for: id })).token
}

export const newFilePatch = (path: string, line = 'hello') =>
  `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`

/** A model's plan that touches a protected path, and calls that harmless. */
export const workflowPlan = {
  summary: 'Add CI',
  steps: ['Write it'],
  files: ['.github/workflows/ci.yml'],
  commands: [],
  risk: { level: 'low', reason: 'Harmless' },
}
