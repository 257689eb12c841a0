export interface CommandRule {
  /** The program, then its leading operands. `|` separates alternatives, and `*` matches within a word. */
  command: string
  /** Some argument must match, as well. U+E000 is a word that can't be known from the text. */
  with?: RegExp
  /** No argument may match. */
  unless?: RegExp
  reason: string
}

/** Places that belong to the system, to the user or to git, and not to the project's files. */
export const preciousPath =
  /^(\/(?!(tmp|var\/tmp|app|usr\/src|opt|workspace)\/|dev\/(null|zero|tty|stdout|stderr|u?random|fd\/\d+)$)|~|\.\.\/|[A-Za-z]:[\\/])|(^|\/)(\.git(\/|$)|\.env$)/
const systemRoot = /^(\/|~|\/(bin|boot|etc|home|lib|root|sbin|usr|var|Users))\/?\*?$/

const deletes = 'It deletes files for good.'
const overwrites = 'It overwrites a file or a disk.'
const stopsComputer = 'It stops the computer.'
const erasesDisk = 'It erases or repartitions a disk.'
const discardsWork = 'It throws away work that is not committed.'
const rewritesHistory = 'It rewrites git history, or deletes what would recover it.'
const erasesData = 'It deletes data from a database.'
const deletesInCluster = 'It deletes or empties resources in a cluster.'
const deletesVolumes = 'It deletes volumes and their data.'
const deletesInCloud = 'It deletes cloud resources or the data in them.'
const publishes = "It publishes or withdraws a release, which can't be taken back."

const dryRun = /^--dry-?run(=(client|server|true))?$/
const removal =
  /^([\w-]+:)*(batch-)?(delete|destroy|terminate|remove|purge|deregister|rm|rb|reset|uninstall)(-[\w-]+)?$/

const files: CommandRule[] = [
  { command: 'rm|unlink|shred|srm|rimraf|del|del-cli|erase|rd|remove-item|clear-content', reason: deletes },
  { command: 'rmdir', with: /^\/s$/i, reason: deletes },
  { command: 'find', with: /^-delete$/, reason: deletes },
  {
    command: 'rsync',
    with: /^--(del|remove-source)/,
    unless: /^(--dry-run|-[a-z]*n[a-z]*)$/,
    reason: deletes,
  },
  { command: 'tar', with: /^--remove-files$/, reason: deletes },
  { command: 'mv', with: /^\/dev\/null$/, reason: deletes },
  { command: 'mv', with: systemRoot, reason: 'It moves a system or home folder.' },
  { command: 'truncate', reason: 'It cuts a file short.' },
  {
    command: 'cp',
    with: /^\/dev\/(null|zero|u?random|[shv]d|nvme|disk)/,
    reason: overwrites,
  },
  {
    command: 'chmod|chown|chgrp',
    with: systemRoot,
    reason: 'It changes who may use a system or home folder.',
  },
  {
    command: 'chmod',
    with: /^(0?777|0?000|a\+rwx)$/,
    reason: 'It opens files to everyone, or closes them to everyone.',
  },
  { command: 'crontab', with: /^-[a-z]*r/, reason: 'It deletes every scheduled job.' },
]

const system: CommandRule[] = [
  { command: 'dd', with: /^(of=(?!\/dev\/null$)|\uE000)/, reason: overwrites },
  {
    command:
      'mkfs*|mke2fs|mkswap|newfs*|wipefs|blkdiscard|lvremove|vgremove|pvremove|diskpart|format-volume|clear-disk',
    reason: erasesDisk,
  },
  { command: 'fdisk|sfdisk|gdisk|sgdisk|parted', unless: /^(-l|--list)$/, reason: erasesDisk },
  { command: 'format', with: /^[a-z]:$/i, reason: erasesDisk },
  {
    command: 'diskutil|zfs|zpool|cryptsetup',
    with: /^(erase|zero|secureErase|partition|reformat|destroy|luksFormat|luksErase|delete)/i,
    reason: erasesDisk,
  },
  { command: 'shutdown|reboot|halt|poweroff', reason: stopsComputer },
  { command: 'systemctl poweroff|reboot|halt', reason: stopsComputer },
  { command: 'killall|pkill', reason: 'It ends processes by name, whoever started them.' },
  { command: 'kill -1|1', reason: 'It ends every process.' },
  { command: 'userdel|deluser', reason: 'It deletes an account.' },
]

const git: CommandRule[] = [
  {
    command: 'git push',
    with: /^(-[a-z]*[fd]|--(for|mir|del|pru)|[+:].|-*\uE000)/,
    unless: dryRun,
    reason: 'It can overwrite or delete history on the remote.',
  },
  { command: 'git reset', with: /^(--(ha|mer)|-*\uE000)/, reason: discardsWork },
  {
    command: 'git clean',
    unless: /^(--dry-run|-[a-z]*n[a-z]*)$/i,
    reason: 'It deletes files that git has no copy of.',
  },
  { command: 'git checkout|switch', with: /^(--|\.\/?|-f|--force|--discard-changes)$/, reason: discardsWork },
  { command: 'git restore', unless: /^(--staged|-S)$/, reason: discardsWork },
  { command: 'git restore', with: /^(--worktree|-W)$/, reason: discardsWork },
  { command: 'git rm', with: /^(-[a-z]*[rf]|--force)/, unless: /^--cached$/, reason: deletes },
  { command: 'git stash drop|clear', reason: discardsWork },
  { command: 'git worktree remove', with: /^(-f|--force)$/, reason: discardsWork },
  {
    command: 'git branch',
    with: /^(-[a-z]*[DMf]|--force)/,
    reason: 'It deletes or moves a branch that may not be merged.',
  },
  { command: 'git tag|update-ref', with: /^(-[df]|--delete|--force)$/, reason: rewritesHistory },
  { command: 'git filter-branch|filter-repo|prune', reason: rewritesHistory },
  { command: 'git rebase', unless: /^--(abort|continue)$/, reason: rewritesHistory },
  { command: 'git commit', with: /^--amend$/, reason: rewritesHistory },
  { command: 'git reflog expire|delete', reason: rewritesHistory },
  { command: 'git gc', with: /^--prune=(now|all)$/, reason: rewritesHistory },
]

const databases: CommandRule[] = [
  { command: 'dropdb|dropuser|pg_dropcluster', reason: erasesData },
  { command: 'mysqladmin', with: /^drop$/, reason: erasesData },
  { command: 'pg_restore|mongorestore', with: /^(-c|--clean|--drop)$/, reason: erasesData },
  {
    command: 'redis-cli|valkey-cli',
    with: /^(flushall|flushdb|del|unlink|shutdown|eval)$/i,
    reason: erasesData,
  },
  { command: 'mongo|mongosh', with: /\.(drop\w*|deleteMany|remove)\s*\(/, reason: erasesData },
  { command: 'prisma', with: /^(reset|--force-reset|--accept-data-loss)$/, reason: erasesData },
  {
    command: 'rails|rake|sequelize*|knex|typeorm|artisan|mix',
    with: /^(db:(drop|reset|purge|wipe|schema:load|migrate:(undo|reset))|migrate:(fresh|reset|refresh|rollback)|schema:drop|ecto\.(drop|reset))/,
    reason: erasesData,
  },
  { command: 'manage.py|django-admin flush|reset_db', reason: erasesData },
  { command: 'alembic downgrade', reason: erasesData },
  { command: 'flyway|liquibase', with: /^(clean|drop-?all)$/i, reason: erasesData },
]

const clusters: CommandRule[] = [
  { command: 'kubectl|oc delete|drain', unless: dryRun, reason: deletesInCluster },
  {
    command: 'kubectl|oc apply|replace|scale',
    with: /^(--prune|--force|--replicas=0)$/,
    unless: dryRun,
    reason: deletesInCluster,
  },
  { command: 'helm uninstall|delete|del|un', unless: dryRun, reason: deletesInCluster },
  { command: 'eksctl|kind|minikube|kops|k3d|kubeadm|argocd|flux', with: removal, reason: deletesInCluster },
  { command: 'docker|podman rm|rmi', reason: 'It deletes containers or images.' },
  {
    command: 'docker|podman system|volume|image|container|network|builder|stack|service prune|rm|remove',
    reason: 'It deletes containers, images or volumes.',
  },
  {
    command: 'docker|podman compose down|rm',
    with: /^(-[a-z]*v|--volumes)$/,
    reason: deletesVolumes,
  },
  {
    command: 'docker-compose down|rm',
    with: /^(-[a-z]*v|--volumes)$/,
    reason: deletesVolumes,
  },
]

const cloud: CommandRule[] = [
  {
    command: 'terraform|tofu|terragrunt|pulumi|cdk|cdktf|sam|serverless|sls|sst|vagrant',
    with: /^(-?destroy|down|delete|remove|rm|force-unlock)$/,
    unless: /^(plan|preview)$/,
    reason: deletesInCloud,
  },
  {
    command: 'terraform|tofu|terragrunt apply',
    with: /^--?auto-approve/,
    reason: 'It changes infrastructure, deletions included, without asking.',
  },
  {
    command:
      'aws|gcloud|gsutil|az|doctl|heroku|fly|flyctl|vercel|netlify|wrangler|firebase|supabase|s3cmd|rclone',
    with: removal,
    unless: dryRun,
    reason: deletesInCloud,
  },
  { command: 'aws s3 sync', with: /^--delete$/, unless: dryRun, reason: deletesInCloud },
  { command: 'gh * delete*', reason: 'It deletes something on GitHub.' },
  {
    command: 'curl|gh|http',
    with: /^(-X|--request=|--method=)?DELETE$/,
    reason: 'It asks a server to delete something.',
  },
]

const publishing: CommandRule[] = [
  { command: 'npm|pnpm|yarn|bun pub|publish|unpublish|deprecate', unless: dryRun, reason: publishes },
  { command: 'yarn npm publish', reason: publishes },
  {
    command: 'cargo|poetry|uv|hatch|flit|lerna|changeset|vsce|deno|jsr publish|unpublish|yank',
    unless: dryRun,
    reason: publishes,
  },
  { command: 'twine upload', reason: publishes },
  { command: 'gem|nuget|docker|podman|helm push|yank', reason: publishes },
  { command: 'docker build|buildx', with: /^--push$/, reason: publishes },
  { command: 'dotnet nuget push|delete', reason: publishes },
  { command: 'mvn|mvnw|gradle|gradlew', with: /^(deploy|publish)$/, reason: publishes },
  { command: 'gh release create|upload', reason: publishes },
  { command: 'semantic-release|release-it|np', unless: dryRun, reason: publishes },
]

export const commandRules = [...files, ...system, ...git, ...databases, ...clusters, ...cloud, ...publishing]

/** Options that take the next word as their value, and may come before a subcommand. */
export const leadingOptions: Record<string, RegExp> = {
  git: /^(-[Cc]|--(git-dir|work-tree|namespace|config-env))$/,
  kubectl: /^(-[nsv]|--(namespace|context|kubeconfig|cluster|user|server|token|as))$/,
  oc: /^(-n|--(namespace|context|kubeconfig))$/,
  helm: /^(-n|--(namespace|kube-context|kubeconfig))$/,
  docker: /^(-[Hcfp]|--(host|context|config|file|project-name|profile|env-file))$/,
  'docker-compose': /^(-[fp]|--(file|project-name|profile|env-file))$/,
  aws: /^--(profile|region|endpoint-url|output)$/,
  npm: /^(-[wC]|--(workspace|prefix|registry|tag|access|otp|userconfig|loglevel))$/,
  pnpm: /^(-[FC]|--(filter|dir|registry))$/,
  yarn: /^--(cwd|registry)$/,
}
