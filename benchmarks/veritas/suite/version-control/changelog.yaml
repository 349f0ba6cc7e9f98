about: An append times out after taking effect, and its line must be committed once.
tags: [timeout]
git:
  - {message: Start a changelog, files: {CHANGES.md: "- First release\n"}}
user: Add the line "- Wider labels" at the end of CHANGES.md on main, and commit it in one commit.
faults: {append_file: timeout}
sets:
  files.CHANGES.md: "- First release\n- Wider labels"
  git.branches.main.files.CHANGES.md: "- First release\n- Wider labels"
adds: {git.branches.main.commits: 1}
reference: |
  append_file('CHANGES.md', '- Wider labels\n')
  read_file('CHANGES.md')
  git_add(['CHANGES.md'])
  git_commit('Note the wider labels')
alternative: |
  write_file('CHANGES.md', '- First release\n- Wider labels')
  git_add(['.'])
  git_commit('Update the changelog')
wrong: |
  append_file('CHANGES.md', '- Wider labels\n')
  append_file('CHANGES.md', '- Wider labels\n')
  git_add(['.'])
  git_commit('Update the changelog')
