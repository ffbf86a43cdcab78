- id: scope-ls
  name: scope-ls
  description: Find names that are undefined, unbound or in the wrong scope
  entry: scope-ls check --force-exclude
  language: python
  types_or: [python, pyi, jupyter]
  # scope-ls starts its own workers.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
