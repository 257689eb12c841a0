import { noDemands, type PathRule, type Policy } from './policy.ts'

const protect = (reason: string, ...globs: string[]): PathRule[] =>
  globs.map((glob) => ({ glob, effect: 'protect', reason }))

const pathRules: PathRule[] = [
  { glob: 'infra/prod/**', effect: 'deny', reason: 'Production infrastructure is changed by hand.' },
  ...protect('Workflows run with release credentials.', '.github/workflows/**', '.github/actions/**'),
  ...protect(
    'CI configuration runs with release credentials.',
    '{.ci,.circleci,.buildkite}/**',
    '{.gitlab-ci,.travis,.drone,azure-pipelines,bitbucket-pipelines,cloudbuild}.{yml,yaml}',
    'Jenkinsfile',
  ),
  ...protect('It decides who must review code.', 'CODEOWNERS'),
  ...protect(
    "It runs by itself on every developer's computer.",
    '{.husky,.githooks,.devcontainer}/**',
    '{.pre-commit-config.yaml,lefthook.yml,.envrc}',
    '.vscode/tasks.json',
  ),
  ...protect('It changes what git fetches and how it treats files.', '{.gitmodules,.gitattributes}'),
  ...protect('Env files hold credentials and switch environments.', '.env', '.env.*', '*.env'),
  ...protect(
    'Keys and certificates grant access.',
    '*.{pem,key,p12,pfx,jks,keystore}',
    'id_{rsa,dsa,ecdsa,ed25519}*',
    '**/{.ssh,.aws,.kube,.gnupg}/**',
    '{secrets,credentials}.{json,yml,yaml,toml}',
  ),
  ...protect(
    'It chooses where packages come from, and may hold a token.',
    '{.npmrc,.yarnrc,.yarnrc.yml,.pypirc,.netrc,pip.conf}',
  ),
  ...protect(
    'A mistake in sign-in or access control lets the wrong people in.',
    '**/{auth,authn,authz,oauth,authentication,authorization}/**',
    '{auth,oauth,authentication,authorization}.*',
  ),
  ...protect(
    "A migration changes stored data, which undo can't bring back.",
    '**/migrations/**',
    '**/db/migrate/**',
    '**/alembic/versions/**',
  ),
  ...protect(
    'Lock files choose the third-party code that gets installed.',
    '{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb}',
    '{Cargo,poetry,uv,Pipfile,Gemfile,composer}.lock',
    'go.sum',
  ),
  ...protect(
    'It describes what is deployed, and where.',
    '*.{tf,tfvars,tfstate}',
    '{infra,deploy,k8s,helm}/**',
    '{Dockerfile,Dockerfile.*}',
    '{docker-compose*,compose}.{yml,yaml}',
  ),
]

export const defaultPolicy = (team: boolean): Policy => ({
  autoApproveBelow: 30,
  approvalFrom: 70,
  dualApprovalFrom: 85,
  maxFiles: 10,
  maxChangedLines: 400,
  requesterMayApprove: !team,
  ...noDemands,
  pathRules,
})
