import { ini, json, json5, jsonc, jsonLines, looseYaml, pythonIni, toml, xml, yaml } from './data.ts'
import type { Parser } from './parser.ts'
import { brackets, css, grammar, javaScript, python, scriptsInMarkup, shell } from './source.ts'

const takesComments =
  /\.(jsonc|code-(workspace|snippets))$|(^|\/)(\.vscode|\.devcontainer|\.zed|tsconfigs?)\/.*\.json$|(^|[/.])([jt]sconfig|appsettings)[\w.-]*\.json$|(^|\/)(\.[\w.-]+|devcontainer|deno|turbo|nx|project|rush|biome|tslint|typedoc|tsdoc|cspell|knip|renovate|wrangler|pyrightconfig|api-extractor|launchSettings|language-configuration)\.json$|(^|\/)(\.(swcrc|jshintrc)|bun\.lock)$/i

/** By path, the first that fits: the ways in which such a file may be written, strictest first. */
const formats: [RegExp, Parser[]][] = [
  [/\.([cm]?[jt]s|[jt]sx)$/i, [javaScript]],
  [/\.(html?|vue|svelte|astro)$/i, [scriptsInMarkup]],
  [/\.py[iw]?$/i, [python]],
  [/\.go$/, [grammar('go')]],
  [/\.java$/, [grammar('java')]],
  [/\.rs$/, [grammar('rust')]],
  [/\.(rb|rake|gemspec)$|(^|\/)(Gem|Rake)file$/, [grammar('ruby')]],
  [/\.php$/, [grammar('php')]],
  [/\.(ba)?sh$/, [shell]],
  [/\.css$/i, [css]],
  [/\.(kts?|groovy|gradle|swift|cs|c|h|cc|cpp|hpp|scss|less|proto)$|(^|\/)go\.(mod|work)$/i, [brackets]],
  [takesComments, [jsonc]],
  [/\.(json|webmanifest|ipynb|geojson)$|(^|\/)(composer|Pipfile|flake|deno)\.lock$/i, [json, jsonc]],
  [/\.json5$|(^|\/)\.babelrc$/i, [json5]],
  [/\.(jsonl|ndjson)$/i, [jsonLines]],
  [/\.(ya?ml|cff)$|(^|\/)\.prettierrc$/i, [yaml, looseYaml]],
  [/\.toml$|(^|\/)(Pipfile|(Cargo|poetry|uv|pdm)\.lock)$/i, [toml]],
  [/\.(xml|svg|xsd|xslt?|wsdl|xaml|plist|resx|(cs|fs|vb|vcx)proj|nuspec)$/i, [xml]],
  [/(^|\/)(setup\.cfg|(tox|pytest|mypy)\.ini|\.(flake8|coveragerc))$/, [pythonIni, ini]],
  [/\.(ini|cfg)$|(^|\/)\.(editorconfig|gitmodules|pylintrc)$/i, [ini]],
]

export const parsersFor = (path: string): Parser[] => formats.find(([name]) => name.test(path))?.[1] ?? []
