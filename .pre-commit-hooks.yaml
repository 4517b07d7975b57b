- id: testfest-verify
  name: testfest verify
  description: Check the inputN/outputN fixtures. Name their folders with `args`.
  entry: ci/hook verify
  language: script
  # A deleted file can break a pair too, and duplicates need the whole suite.
  pass_filenames: false
  always_run: true
