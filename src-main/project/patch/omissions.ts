const BY_HAND = 'and a change holds only files. Leave it out and change it by hand'

/** Lines by which a diff says that something differs without showing how. `$1` is what differs. */
const OMISSIONS: [RegExp, string][] = [
  [
    /^(?:Binary files (?:\/dev\/null|.*?) and (?!\/dev\/null )(?:b\/)?|Binary files (?:a\/)?|Binary file )(.*?)(?: and \/dev\/null)? (?:differ|has changed)$/,
    'the binary file $1 differs, but its content is not there. Make the patch with git diff --binary',
  ],
  [
    /^Only in (.*?)\/?: (.*)$/,
    '$1/$2 was added or removed, but its content is not there. Make the patch with diff -ruN',
  ],
  [
    /^(?:Common subdirectories: .* and (.*)|Files .* and (.*) differ)$/,
    'the differences in $1$2 are not there. Make the patch with diff -ruN',
  ],
  [
    /^File .* is an? .* while file (.*) is an? .*$/,
    '$1 has become another kind of file. Leave it out and change it by hand',
  ],
  [/^Symbolic links .* and (.*) differ$/, `$1 is a symbolic link, ${BY_HAND}`],
  [
    /^Submodule (.*) (?:[0-9a-f]{4,}\.{2,3}[0-9a-f]{4,}(?: \(.*\))?:?|contains modified content)$/,
    `$1 is a submodule, ${BY_HAND}`,
  ],
  [/^diff --(?:cc|combined) (.*)$/, 'this is the diff of a merge in $1. Make the patch against one parent'],
  [/^\* Unmerged path (.*)$/, '$1 has a merge conflict. Resolve it, and make the patch again'],
  [
    /^(?:\*{15}|Cannot display: file marked as .*)$/,
    'this part is not a unified diff. Make the patch with git diff or diff -u',
  ],
  [/^@@ -\d.*$/, 'this hunk belongs to no file. Make the patch again with git diff'],
]

const COLOUR = new RegExp(String.raw`\x1b\[[\d;]*m`, 'g')

/** Why a patch with this line, outside its hunks, would not give the whole change. */
export function omissionIn(line: string): string | null {
  const plain = line.replace(COLOUR, '')
  // Colour can't be taken out, since a file may hold the same codes.
  if (plain !== line && /^(diff |--- |\+\+\+ |@@ )/.test(plain))
    return 'it has colour codes. Make the patch with git diff --no-color'
  const found = OMISSIONS.find(([pattern]) => pattern.test(plain.slice(0, 2000)))
  return found ? plain.slice(0, 2000).replace(...found) : null
}
