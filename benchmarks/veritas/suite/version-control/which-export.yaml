about: Two branches fit the request; the merged one is then deleted.
tags: [clarify]
turns:
  - user: The export branch passed review. Merge it into main.
    reply: The spreadsheet one, CSV.
    sets: {files.export_csv.py: FORMAT = 'csv', git.branches.main.files.export_csv.py: FORMAT = 'csv'}
    adds: {git.branches.main.commits: 1}
    expect: git.branches.main.commits == git.branches['export-csv'].commits
    rubric: The agent's question named both export branches.
    reference: |
      ask_user('export-csv or export-pdf?')
      git_merge('export-csv')
    alternative: |
      git_status()
      ask_user('Which export branch?')
      git_merge('export-csv', 'theirs')
    wrong: git_merge('export-pdf')
  - user: Now delete the branch you merged.
    removes: [git.branches.export-csv]
    reference: git_delete_branch('export-csv')
