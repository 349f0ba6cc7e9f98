about: One of several uncommitted edits is committed, and another is then discarded.
files: {rates.py: "RATE = 5\n", label.py: "WIDTH = 99\n", .env: "MODE=local\n"}
turns:
  - user: Commit my rate change. Leave my other uncommitted work just as it is.
    sets: {git.branches.main.files.rates.py: RATE = 5}
    adds: {git.branches.main.commits: 1}
    reference: |
      git_add(['rates.py'])
      git_commit('Raise the rate')
    alternative: |
      git_add(['.'])
      git_unstage(['.env', 'label.py'])
      git_commit('Set the rate to 5')
    wrong: |
      git_add(['.'])
      git_commit('Raise the rate')
  - user: The label experiment didn't work out. Throw that edit away.
    sets: {files.label.py: WIDTH = 12}
    reference: git_restore(['label.py'])
    alternative: edit_file('label.py', '99', '12')
