const commentOrString = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[^]*?\*\//g
const aboutTests = /\b(test|testing|testOptions|\w*Test(Task)?)\b/
const dependency =
  /^\s*(import\b|["']?\w*([iI]mplementation|[cC]ompile(Only)?|[rR]untime(Only)?|[aA]pi|Processor)\b)/

/** The statements of a build script that name a test task or source set, with their blocks. */
export function testSettingsOf(script: string): string {
  const kept: string[] = []
  let depth = 0
  for (const line of script.replace(commentOrString, '$1').split('\n')) {
    if (dependency.test(line) && !line.includes('{')) continue
    if (depth === 0 && !aboutTests.test(line)) continue
    kept.push(line)
    const code = line.replace(commentOrString, '')
    depth = Math.max(0, depth + code.split(/[{([]/).length - code.split(/[})\]]/).length)
  }
  return kept.join('').replace(/\s+/g, '')
}
