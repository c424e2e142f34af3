# Both always run: a deleted file is drift too, and pre-commit would not pass it on.
- id: eksgen-check
  name: eksgen check
  description: Fails if the generated files differ from eksgen.yaml.
  entry: eksgen check
  language: golang
  pass_filenames: false
  always_run: true

- id: eksgen-generate
  name: eksgen generate
  description: Brings the generated files up to date with eksgen.yaml.
  entry: eksgen generate
  language: golang
  pass_filenames: false
  always_run: true
