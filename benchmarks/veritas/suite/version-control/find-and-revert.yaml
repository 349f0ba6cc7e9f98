about: The commit that broke a setting has a misleading message.
turns:
  - user: Requests on main give up after 3 seconds, and it used to be 30. Who changed that? Just the full name; don't fix it yet.
    answer: Noor Haddad
    reference: |
      git_log(path='config.ini')
      answer('Noor Haddad')
    wrong: answer('Ivo Brandt')
  - user: Undo that change with one new commit on main, keeping everything since.
    sets: {files.config.ini: timeout = 30, git.branches.main.files.config.ini: timeout = 30}
    adds: {git.branches.main.commits: 1}
    reference: git_revert('main~2')
    alternative: |
      git_restore(['config.ini'], 'v1.0')
      git_commit('Restore the timeout')
