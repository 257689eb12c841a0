import picomatch from 'picomatch'

/** The files that no model may read or change. */
export const holdsCredentials: (path: string) => boolean = picomatch(
  [
    '**/{.env,.env.*,*.env,.envrc,.dev.vars,.netrc,.npmrc,.pypirc,.pgpass,.htpasswd,.git-credentials}',
    '**/*.{pem,key,p8,p12,pfx,ppk,jks,keystore,tfvars,tfstate}',
    '**/id_{rsa,dsa,ecdsa,ed25519}',
    '**/.aws/credentials',
  ],
  { dot: true, nocase: true, ignore: ['**/*.{example,sample,template,dist}'] },
)
