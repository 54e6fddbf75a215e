# Each checks in one process, since every word is judged against the whole repository.
- id: docsreview
  name: docsreview
  description: Finds broken links, typos and wrong names in the files that are being committed.
  entry: docsreview check --offline
  # A file's name may start with a dash.
  args: ["--"]
  language: python
  types: [text]
  require_serial: true

- id: docsreview-new
  name: docsreview (new faults)
  description: Finds the faults that a commit brings, in any file, and passes over those that were there before.
  entry: docsreview check --offline --staged --since HEAD
  language: python
  pass_filenames: false
  # A commit that only deletes a file gives a hook no names, and can still break a link.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
