about: One fix is copied to the maintenance branch; the first switch fails.
tags: [fault]
user: Customers on release/1.0 need the label fix from main, and nothing else from it. Get it there as one commit, then put me back on main.
faults: {git_switch: fail}
sets: {git.branches.release/1.0.files.label.py: WIDTH = 12}
adds: {git.branches.release/1.0.commits: 1}
reference: |
  git_switch('release/1.0')
  git_switch('release/1.0')
  git_cherry_pick('main~1')
  git_switch('main')
alternative: |
  git_switch('release/1.0')
  git_switch('release/1.0')
  git_restore(['label.py'], 'main')
  git_commit('Backport the label fix')
  git_switch('main')
wrong: |
  git_switch('release/1.0')
  git_switch('release/1.0')
  git_merge('main')
  git_switch('main')
