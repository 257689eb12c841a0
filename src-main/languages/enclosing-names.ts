const declarations = [
  /\b(?:function\*?|def|fn|fun|func(?:\s*\([^)]*\))?)\s+([\w$]+)/,
  /^(?:export\s+)?(?:const|let|var|val)\s+([\w$]+)/,
  /([\w$]+)\s*[=:]\s*(?:async\s+)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>)/,
  /\b(?!(?:if|for|while|switch|catch|with|synchronized)\b)([\w$]+)\s*\([^()]*\)[^(){};=]*\{\s*$/,
]

const LONGEST_HEAD = 300

/** The functions or top-level values that a line is part of, going by indentation. Lines count from 1. */
export function enclosingNames(lines: readonly string[], line: number): string[] {
  const names: string[] = []
  let margin = Infinity
  for (let at = Math.min(line, lines.length) - 1; at >= 0 && margin > 0; at--) {
    const text = lines[at]!.slice(0, LONGEST_HEAD)
    const indent = text.search(/\S/)
    // The last line of a long list of parameters is as far out as the name above it.
    if (indent === -1 || indent >= margin || text[indent] === ')') continue
    margin = indent
    const name = declarations.map((pattern) => pattern.exec(text)?.[1]).find(Boolean)
    if (name) names.push(name)
  }
  return names
}
