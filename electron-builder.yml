appId: dev.countersign.app
# These are Node-API builds with their binaries inside, so nothing is compiled.
npmRebuild: false
publish: null
icon: resources/icon/icon.png
electronLanguages: [en-US, en]

files:
  - out
  - resources
  - demo
  - '!**/*.{map,pdb,d.mts,d.cts}'
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!node_modules/node-pty/{node_modules,src,third_party}'
  - '!node_modules/node-pty/prebuilds/!(${platform}-${arch})'
  - '!node_modules/tree-sitter-bash/{bindings,node_modules,prebuilds,queries,src}'
  - '!node_modules/@vscode/tree-sitter-wasm/wasm/!(tree-sitter-python|tree-sitter-go|tree-sitter-java|tree-sitter-rust|tree-sitter-ruby|tree-sitter-php).wasm'
  - '!node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSans|DejaVuSans-Bold|DejaVuSansMono).ttf'
  - '!node_modules/openai/src'
  # The build has its own copy.
  - '!node_modules/kysely'

# Other programs can't read the archive: the system's loader, ripgrep's caller, and a project's own Node.
asarUnpack:
  - resources/**
  - demo/**
  - '**/*.node'
  - node_modules/node-pty/prebuilds/**
  - node_modules/@vscode/ripgrep-*/**

electronFuses:
  # Analysis, oxlint and a check's set-up run as child processes of this binary, on computers with no Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks Electron's signature, and Apple silicon runs nothing unsigned.
  resetAdHocDarwinSignature: true

linux:
  target: dir
  category: Development

mac:
  target: dmg
  category: public.app-category.developer-tools
  extendInfo:
    CFBundleDocumentTypes:
      - CFBundleTypeName: Folder
        CFBundleTypeRole: Viewer
        LSHandlerRank: None
        LSItemContentTypes: [public.folder]

win:
  target: nsis
