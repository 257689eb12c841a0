// A rule is here when what it reports is nearly always a mistake. Style, and idioms that careful authors use on
// purpose (assignment in a condition, unused parameters, `==`), are not.
import { bug, quality, type RuleTable, security } from './rule.ts'

const crashes: RuleTable = {
  'no-undef': bug(
    'high',
    'Reading a name that nothing defines throws a ReferenceError. It is often a typo or a missing import.',
  ),
  'no-const-assign': bug('high', 'Assigning to a constant throws a TypeError.'),
  'no-import-assign': bug('high', 'Imports are read-only, so this assignment throws.'),
  'no-obj-calls': bug('high', 'This global is an object and not a function, so calling it throws.'),
  'no-new-native-nonconstructor': bug('high', 'Symbol and BigInt throw when they are called with new.'),
  'no-invalid-regexp': bug('high', 'Building this regular expression throws a SyntaxError.'),
  'no-unsafe-optional-chaining': bug(
    'high',
    'When the chain stops short it gives undefined, and using that here throws.',
  ),
  'no-this-before-super': bug('high', 'Using this before super() throws a ReferenceError.'),
  'constructor-super': bug(
    'high',
    'A derived class that does not call super() throws when it is constructed.',
  ),
  'promise/no-new-statics': bug('high', "Promise's static methods throw when they are called with new."),
  'oxc/bad-array-method-on-arguments': bug('high', 'arguments is not an array, so this call throws.'),
  'oxc/bad-replace-all-arg': bug('high', 'replaceAll throws on a regular expression without the g flag.'),
  'oxc/bad-match-all-arg': bug('high', 'matchAll throws on a regular expression without the g flag.'),
  'oxc/number-arg-out-of-range': bug('high', 'An argument outside this range throws a RangeError.'),
  'unicorn/no-invalid-fetch-options': bug('high', 'fetch throws when a GET or HEAD request has a body.'),
  'unicorn/no-accessor-recursion': bug('high', 'The accessor calls itself until the stack overflows.'),
}

const conditions: RuleTable = {
  'valid-typeof': bug('high', 'typeof never gives this value, so the comparison always has the same result.'),
  'use-isnan': bug(
    'high',
    'NaN equals nothing, itself included, so the comparison always has the same result.',
  ),
  'no-unsafe-negation': bug('high', 'The ! applies to the left operand alone, so the wrong thing is tested.'),
  'for-direction': bug('high', 'The counter moves away from its limit, so the loop never ends.'),
  'no-cond-assign': bug(
    'high',
    'The condition assigns where it seems to compare, so it overwrites the value and tests the wrong thing.',
  ),
  'no-constant-binary-expression': bug(
    'medium',
    'The result is the same whatever the values, which often means misplaced parentheses.',
  ),
  'no-dupe-else-if': bug(
    'medium',
    'An earlier branch takes every case that this one would, so it never runs.',
  ),
  'no-duplicate-case': bug('medium', 'The first of the two cases always wins, so this one never runs.'),
  'no-compare-neg-zero': bug('low', '0 and -0 compare as equal. Only Object.is tells them apart.'),
  'no-empty-character-class': bug('medium', 'An empty class matches nothing, so the pattern never matches.'),
  'oxc/const-comparisons': bug(
    'medium',
    'The comparison can have only one result, so a branch is dead or always taken.',
  ),
  'oxc/bad-comparison-sequence': bug('high', 'a < b < c compares true or false with c.'),
  'oxc/bad-char-at-comparison': bug(
    'high',
    'charAt gives one character, which never equals a longer string.',
  ),
  'oxc/bad-object-literal-comparison': bug(
    'high',
    'A new object or array is never identical to another value.',
  ),
  'oxc/bad-min-max-func': bug('high', 'With the bounds this way round, the result is a constant.'),
  'unicorn/no-negation-in-equality-check': bug('medium', '!a === b negates a and not the comparison.'),
}

const lostWork: RuleTable = {
  'no-unreachable': bug(
    'medium',
    'This code never runs. Either it is left over, or the statement before it leaves too early.',
  ),
  'no-dupe-keys': bug('medium', 'The later value silently replaces the earlier one.'),
  'no-dupe-class-members': bug('medium', 'The later member silently replaces the earlier one.'),
  'no-self-assign': bug('low', 'It does nothing, so another name was probably meant.', { props: false }),
  'no-unsafe-finally': bug(
    'medium',
    'Leaving from finally discards the result or the error of the try block.',
  ),
  'no-async-promise-executor': bug(
    'medium',
    'An error thrown in an async executor is lost, and the promise never settles.',
  ),
  'getter-return': bug('medium', 'A getter that returns nothing always reads as undefined.', {
    allowImplicit: true,
  }),
  'no-class-assign': bug('medium', 'The class is lost to all code that runs afterwards.'),
  'no-debugger': quality('low', 'It stops the program whenever developer tools are open.'),
  'oxc/missing-throw': bug('high', 'The error is built and never thrown, so the code carries on.'),
  'oxc/misrefactored-assign-op': bug('medium', 'a += a + b counts a twice.'),
  'oxc/uninvoked-array-callback': bug(
    'medium',
    'new Array(n) has only holes, so the callback is never called.',
  ),
  'node/no-exports-assign': bug('medium', 'Assigning to exports alone exports nothing.'),
  'unicorn/no-invalid-remove-event-listener': bug(
    'medium',
    'A new function is never the one that was added, so the listener stays.',
  ),
  'unicorn/no-array-fill-with-reference-type': bug(
    'medium',
    'Every slot holds the same object, so changing one changes all.',
  ),
  'unicorn/no-await-in-promise-methods': bug(
    'low',
    'Awaiting inside the list runs the work in turn, and a rejection escapes the combinator.',
  ),
}

const injection: RuleTable = {
  'no-eval': security('high', 'Whoever controls the string runs code with all the rights of this program.', {
    allowIndirect: true,
  }),
  'no-implied-eval': security('high', 'A timer runs a string as code, just as eval does.'),
  'react/jsx-no-script-url': security('medium', 'A javascript: URL runs as code, and React blocks it.'),
}

const react: RuleTable = {
  'react/jsx-key': bug(
    'medium',
    'Without keys React matches items by position, so state sticks to the wrong row when the list changes.',
  ),
  'react/exhaustive-deps': bug(
    'medium',
    'The hook keeps the values of an earlier render, and does not run again when they change.',
  ),
  'react/rules-of-hooks': bug(
    'high',
    'React tells hooks apart by their order, so one that is skipped corrupts the state of the rest.',
  ),
  'react/jsx-no-undef': bug('high', 'Rendering a component that nothing defines throws a ReferenceError.'),
  'react/jsx-no-duplicate-props': bug('medium', 'The later value silently replaces the earlier one.'),
  'react/no-direct-mutation-state': bug(
    'medium',
    'React does not see the change, so nothing is drawn again.',
  ),
  'react/no-danger-with-children': bug(
    'high',
    'React throws when an element has both children and raw HTML.',
  ),
  'react/void-dom-elements-no-children': bug('high', 'React throws when this element is given children.'),
  'react/no-will-update-set-state': bug('medium', 'Setting state here starts another update, without end.'),
  'react/require-render-return': bug('high', 'A render method that returns nothing draws nothing.'),
  'react/jsx-no-comment-textnodes': bug('low', 'Outside braces, a comment is shown on the page as text.'),
}

const accessibility: RuleTable = {
  'jsx-a11y/alt-text': quality(
    'medium',
    'A screen reader has nothing to say for the image, or reads out its file name.',
  ),
  'jsx-a11y/aria-props': quality(
    'medium',
    'Assistive technology ignores an attribute that it does not know.',
  ),
  'jsx-a11y/aria-proptypes': quality(
    'low',
    'Assistive technology ignores a value that the attribute does not allow.',
  ),
  'jsx-a11y/aria-role': quality('low', 'Assistive technology ignores a role that it does not know.', {
    ignoreNonDOM: true,
  }),
  'jsx-a11y/role-has-required-aria-props': quality(
    'low',
    'A screen reader cannot tell the state of the control.',
  ),
  'jsx-a11y/iframe-has-title': quality('low', 'A screen reader cannot say what the frame holds.'),
  'jsx-a11y/html-has-lang': quality('low', 'A screen reader may read the page in the wrong language.'),
  'jsx-a11y/no-aria-hidden-on-focusable': quality(
    'low',
    'The keyboard reaches an element that a screen reader will not announce.',
  ),
  'jsx-a11y/tabindex-no-positive': quality(
    'low',
    'A positive tabIndex takes the keyboard through the page out of order.',
  ),
}

export const oxlintRules: RuleTable = {
  ...crashes,
  ...conditions,
  ...lostWork,
  ...injection,
  ...react,
  ...accessibility,
}
