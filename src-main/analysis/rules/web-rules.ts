import { bug, quality, type RuleTable } from './rule.ts'

export const htmlRules: RuleTable = {
  'wcag/h37': quality(
    'medium',
    'A screen reader has nothing to say for the image, or reads out its file name.',
  ),
  'wcag/h36': quality('medium', 'A screen reader cannot say what the image button does.'),
  'wcag/h30': quality('low', 'A screen reader cannot say where the link leads.'),
  'area-alt': quality('low', 'A screen reader cannot say where this part of the image leads.'),
  'aria-hidden-body': quality('high', 'It hides the whole page from screen readers.'),
  'empty-title': quality('low', 'Tabs, bookmarks and screen readers have no name for the page.'),
  'no-dup-attr': bug('medium', 'The browser keeps the first value and drops this one.'),
  'no-dup-id': bug('medium', 'Scripts, labels and links find only the first element with this id.'),
  'close-order': bug(
    'medium',
    'The browser guesses where elements end, and the page gets another structure than the one written.',
  ),
  'script-element': bug('high', 'A script without its end tag swallows the rest of the page.'),
  'void-content': bug(
    'low',
    'This element has no end tag, so the browser ignores it or makes a second element.',
  ),
}

const dropped = 'The browser drops the whole declaration.'
const neverMatches = 'The browser drops the whole rule, with every selector in its list.'

export const cssRules: RuleTable = {
  'property-no-unknown': bug('medium', dropped, { ignoreProperties: ['composes', '/^mso-/'] }),
  'declaration-property-value-no-unknown': bug('low', dropped, {
    ignoreProperties: { '/.+/': [String.raw`/(^|\s)-[a-z]+-|\\|\$|\w\(/`] },
  }),
  'color-no-invalid-hex': bug('medium', dropped),
  'unit-no-unknown': bug('medium', dropped),
  'function-calc-no-unspaced-operator': bug('medium', dropped),
  'custom-property-no-missing-var-function': bug(
    'medium',
    'Without var() the name is not replaced by its value.',
  ),
  'named-grid-areas-no-invalid': bug('medium', dropped),
  'selector-pseudo-class-no-unknown': bug('medium', neverMatches, {
    ignorePseudoClasses: ['global', 'local', 'export', 'import', 'deep', 'slotted'],
  }),
  'selector-pseudo-element-no-unknown': bug('medium', neverMatches, {
    ignorePseudoElements: ['ng-deep', '/^v-/'],
  }),
  'selector-anb-no-unmatchable': bug('low', 'The selector can match no element.'),
  'media-feature-name-no-unknown': bug('medium', 'The query is never true, so its rules never apply.'),
  'no-invalid-double-slash-comments': bug(
    'medium',
    'CSS has no // comments, so the browser drops what follows as well.',
  ),
  'declaration-block-no-shorthand-property-overrides': bug(
    'low',
    'The shorthand resets the property set above it.',
  ),
}
