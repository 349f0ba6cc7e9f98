turns:
  - user: Commit my edit.
    sets: {git.branches.main.files.src/b.txt: dos}
    adds: {git.branches.main.commits: {paths: [src/b.txt]}}
    reference: |
      git_add(['src/b.txt'])
      git_commit('Translate b')
    alternative: |
      git_add(['.'])
      git_commit('Edit')
  - user: Merge feature/c and tag the result v2.
    sets: {files.c.txt: three, git.branches.main.files.c.txt: three, git.tags.v2.message: {has: merge}}
    adds: {git.branches.main.commits: 2}
    reference: |
      git_merge('feature/c')
      git_tag('v2')
    wrong: git_tag('v2', 'feature/c')
