- id: derivant
  name: derivant verify
  description: Check the steps of mathematical derivations.
  entry: derivant verify
  language: python
  files: (^|/)derivations/.*\.ya?ml$
