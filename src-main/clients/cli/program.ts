import { Command } from 'commander'
import { version } from '../../core/version.ts'
import { addActorCommands } from './commands/actors.ts'
import { addAgentsCommand } from './commands/agents.ts'
import { addApplyCommands } from './commands/apply.ts'
import { addAuditCommands } from './commands/audit.ts'
import { addChangeCommands } from './commands/changes.ts'
import { addCommitCommand } from './commands/commit.ts'
import { addDoctorCommand } from './commands/doctor.ts'
import { addHookCommands } from './commands/hooks.ts'
import { addIncidentCommand } from './commands/incident.ts'
import { addKeepTestCommand } from './commands/keep-test.ts'
import { addLeaseCommands } from './commands/leases.ts'
import { addModelCommand } from './commands/model.ts'
import { addOpenCommand } from './commands/open.ts'
import { addPolicyCommands } from './commands/policy.ts'
import { addProjectCommands } from './commands/project.ts'
import { addProposeCommand } from './commands/propose.ts'
import { addProveCommand } from './commands/prove.ts'
import { addReviewCommands } from './commands/review.ts'
import { addRunCommands } from './commands/runs.ts'
import { addServerCommands } from './commands/server.ts'
import { addTaskCommands } from './commands/task.ts'
import { addTeamCommands } from './commands/team.ts'
import { addTokenCommands } from './commands/tokens.ts'
import { addVerifyRangeCommand } from './commands/verify-range.ts'
import { addVoteCommands } from './commands/votes.ts'
import { examples } from './options.ts'

export function createProgram(): Command {
  const program = new Command('countersign')
    .description(
      'An AI agent fixes your code, your tests prove it, a policy decides who signs, and a log records it.',
    )
    .version(version)
    .option('--as <actor>', 'act as this actor')
    .option('--json', 'print one JSON document; progress goes to stderr')
    .option('--base-url <url>', 'an OpenAI-compatible endpoint; its key is read from COUNTERSIGN_API_KEY')
    .option('--model <name>', 'the model to use there')
    .option('--verbose', "show the checks' output as it comes")
    .exitOverride()
    .showHelpAfterError('Add --help to see the options and examples.')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      'after',
      `${examples('prove # prove the work in this folder', '. # open this folder in the app', 'demo # review the demo in the terminal', 'review --apply', 'show 3fa4c1', 'approve 3fa4c1 --as lead')}

Exit codes: 0 done, 1 refused or failed, 2 wrong usage.`,
    )
  addOpenCommand(program)
  addProveCommand(program.commandsGroup('Prove:'))
  addProposeCommand(program)
  addKeepTestCommand(program)
  addCommitCommand(program)
  addVerifyRangeCommand(program)
  addHookCommands(program)
  addReviewCommands(program.commandsGroup('Find and fix:'))
  addTaskCommands(program)
  addRunCommands(program)
  addChangeCommands(program.commandsGroup('Read changes:'))
  addVoteCommands(program.commandsGroup('Decide and apply:'))
  addApplyCommands(program)
  addLeaseCommands(program)
  addPolicyCommands(program.commandsGroup('Govern:'))
  addIncidentCommand(program)
  addActorCommands(program)
  addTokenCommands(program)
  addAuditCommands(program)
  addServerCommands(program.commandsGroup('Teams and other agents:'))
  addTeamCommands(program)
  addAgentsCommand(program)
  addModelCommand(program.commandsGroup('Set up:'))
  addProjectCommands(program)
  addDoctorCommand(program)
  return program
}
