# The hooks check whole folders, since a changed file may be a patch, a template or another file's CRD.
- id: kratchet
  name: kratchet
  description: Check Kubernetes manifests as the API server would. Installs kratchet on first use.
  language: script
  entry: integrations/pre-commit check
  args: [.]
  files: &files (\.(ya?ml|json|tpl)|(^|/)(kratchet\.toml|Kustomization))$
  pass_filenames: false

- id: kratchet-fix
  name: kratchet --fix
  description: Mend what has exactly one remedy, and check the rest. Installs kratchet on first use.
  language: script
  entry: integrations/pre-commit check --fix
  args: [.]
  files: *files
  pass_filenames: false

- id: kratchet-system
  name: kratchet
  description: Check Kubernetes manifests as the API server would, with the kratchet on the PATH.
  language: system
  entry: kratchet check
  args: [.]
  files: *files
  pass_filenames: false
