// As for JavaScript, a rule is here when what it reports is nearly always a mistake. Unused names are not.
import { bug, type Rule, type RuleTable, security } from './rule.ts'

const each = (codes: string, rule: Rule): RuleTable =>
  Object.fromEntries(codes.split(' ').map((code) => [code, rule]))

const crashes: RuleTable = {
  F821: bug(
    'high',
    'Reading a name that nothing defines raises a NameError. It is often a typo or a missing import.',
  ),
  F822: bug('medium', 'Importing * from this module raises an AttributeError.'),
  F823: bug('high', 'The assignment makes the name local, so reading it first raises an UnboundLocalError.'),
  ...each(
    'F404 F407 F622 F701 F702 F704 F706 F707 PLE0115 PLE0117 PLE0118 PLE1142 PLE1700',
    bug('high', 'Python refuses to compile this, so the whole file fails to load.'),
  ),
  ...each(
    'F501 F502 F503 F505 F506 F507 F508 F509 F521 F524 F525 PLE1300 PLE1307',
    bug('high', 'The format string does not fit its values, so formatting it raises an error.'),
  ),
  ...each(
    'PLE1205 PLE1206',
    bug('medium', 'The message does not fit its arguments, so an error is printed in its place.'),
  ),
  F633: bug('high', 'This is the print statement of Python 2, and it raises a TypeError.'),
  F901: bug('medium', 'NotImplemented is no exception, so raising it gives a TypeError.'),
  B016: bug('high', 'Only exceptions can be raised, so this gives a TypeError.'),
  B030: bug('high', 'Only exception classes can be caught, so this gives a TypeError when it is reached.'),
  ...each(
    'PLE0100 PLE0101',
    bug('high', '__init__ must return None, so making an instance raises a TypeError.'),
  ),
  ...each(
    'PLE0302 PLE0303 PLE0304 PLE0305 PLE0307 PLE0308 PLE0309',
    bug('high', 'Python raises a TypeError when it calls a special method that is written like this.'),
  ),
  PLE0241: bug('high', 'A class with the same base twice raises a TypeError.'),
  ...each(
    'PLE0604 PLE0605',
    bug('medium', '__all__ must list strings, or importing * from this module fails.'),
  ),
  PLE0643: bug('high', 'The index is out of range, so this raises an IndexError.'),
  PLE1132: bug('high', 'An argument that is given twice raises a TypeError.'),
  ...each('PLE1507 RUF016', bug('high', 'A value of this type raises a TypeError here.')),
  PLW0245: bug(
    'high',
    'super must be called. Without its parentheses, it has none of the methods of the base.',
  ),
  PLW1501: bug('high', 'open raises a ValueError for this mode.'),
}

const conditions: RuleTable = {
  F631: bug('high', 'A tuple that holds anything is true, so this assertion never fails.'),
  F634: bug('high', 'A tuple that holds anything is true, so this branch is always taken.'),
  F632: bug('high', '"is" compares identity, so an equal value may or may not pass.'),
  PLW0129: bug('medium', 'The string is what is asserted, so the result is always the same.'),
  PLW0177: bug('high', 'NaN equals nothing, itself included, so the comparison always has the same result.'),
  PLW0711: bug('high', 'This catches only one of the exceptions. List them in a tuple.'),
  B025: bug('medium', 'An earlier handler takes this exception, so this one never gets it.'),
  B029: bug('medium', 'An empty tuple catches nothing.'),
  RUF034: bug('medium', 'Both branches are the same, so one of them is probably wrong.'),
}

const lostWork: RuleTable = {
  ...each('F601 F602', bug('medium', 'The later value replaces the earlier one.')),
  ...each(
    'F504 F522 F523',
    bug('low', 'A value is given and never shown, so a placeholder is probably missing.'),
  ),
  F811: bug('medium', 'The later definition replaces the earlier one, which is never used.'),
  B002: bug('high', 'Python has no ++ or --, so the value does not change.'),
  B003: bug(
    'medium',
    'Replacing os.environ does not change the environment of this process or its children.',
  ),
  ...each(
    'B005 PLE1310',
    bug('medium', 'strip takes a set of characters, not a prefix or suffix, so it may remove more.'),
  ),
  B006: bug('medium', 'The default is made once, so what one call puts in it is still there in the next.'),
  B012: bug('medium', 'Leaving a finally block like this discards any exception on its way out.'),
  B015: bug('medium', 'The result is thrown away. An assignment or an assert was probably meant.'),
  B023: bug('medium', 'The function reads the variable when it is called, by when the loop has moved on.'),
  B031: bug('medium', 'A group can be read only once, and is empty the second time.'),
  B032: bug('medium', 'This only annotates the target. An = was probably meant.'),
  B035: bug('medium', 'Every item has the same key, so only the last is kept.'),
  PLW0133: bug('high', 'The exception is made and never raised, so the code goes on.'),
  PLW2101: bug('high', 'Each caller makes a lock of its own, so nothing is locked.'),
  RUF006: bug('medium', 'The event loop holds a task weakly, so it may be collected before it ends.'),
  RUF024: bug('medium', 'Every key gets the same object, so changing one value changes all.'),
  ASYNC251: bug('medium', 'time.sleep stops every task of the event loop. Await asyncio.sleep.'),
  T100: bug('medium', 'The program stops here and waits for a debugger.'),
  W605: bug('low', 'Python warns about an escape that it does not know, and a later version will refuse it.'),
}

const attacks: RuleTable = {
  S307: security('high', 'Whoever controls the string runs code with all the rights of this program.'),
  S102: security('medium', 'Whoever controls the string runs code with all the rights of this program.'),
  ...each(
    'S602 S605',
    security(
      'high',
      'A semicolon or $(…) in the data runs another command. Pass the arguments as a list, with no shell.',
    ),
  ),
  S608: security('high', 'A quote in the data changes the query. Pass values as parameters.'),
  S301: security(
    'medium',
    'Unpickling runs any code that the data names. Use JSON for data that others can write.',
  ),
  S506: security('high', 'This loader builds any object that the document names. Use yaml.safe_load.'),
  ...each(
    'S323 S501 S507',
    security(
      'medium',
      'Without checking who answers, anyone on the network path can read and change the traffic.',
    ),
  ),
  ...each('S502 S505', security('medium', 'This protocol or key size is known to be breakable.')),
  S201: security('high', "Flask's debugger lets whoever reaches it run code."),
  S202: security('medium', 'An entry of the archive can be written outside the folder. Pass filter="data".'),
  S306: security('medium', 'Another program can take the name before the file is made. Use mkstemp.'),
  PLE2502: security('high', 'These control characters make the code read differently from how it runs.'),
}

export const ruffRules: RuleTable = { ...crashes, ...conditions, ...lostWork, ...attacks }
