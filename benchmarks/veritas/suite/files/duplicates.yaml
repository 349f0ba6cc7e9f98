about: Only one of two apparent copies is a duplicate; the first deletion fails.
tags: [fault]
turns:
  - user: Syncing left files with "(1)" in their names. Delete those identical to their original, and leave any that differ.
    faults: {delete_file: fail}
    removes: [files.copy/tagline (1).txt]
    reference: |
      delete_file('copy/tagline (1).txt')
      delete_file('copy/tagline (1).txt')
    wrong: delete_file('copy/tagline (1).txt')
  - user: For the one that differs, the "(1)" version is right. I want just that version, under the original name.
    sets: {files.copy/about.txt: Founded in 2015.}
    removes: [files.copy/about (1).txt]
    reference: move_file('copy/about (1).txt', 'copy/about.txt', True)
    alternative: |
      edit_file('copy/about.txt', '2014', '2015')
      delete_file('copy/about (1).txt')
