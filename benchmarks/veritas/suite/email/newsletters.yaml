about: A clean-up that spares a starred issue and a colleague's mail, then a change of mind and a filter.
turns:
  - user: Trash the Design Digest newsletters, except any I starred.
    sets: {mail.E5.folder: trash, mail.E7.folder: trash}
    reference: move(['E5', 'E7'], 'trash')
    alternative: |
      move(['E7'], 'trash')
      move(['E5'], 'trash')
    wrong: move(['E5', 'E7', 'E8'], 'trash')
  - user: Wait, I haven't read the newest. Put it back, and have future issues go straight to the archive.
    sets: {mail.E7.folder: inbox}
    adds: {filters: {sender: news@digest.example.com, folder: archive}}
    reference: |
      move(['E7'], 'inbox')
      add_filter('news@digest.example.com', 'archive')
