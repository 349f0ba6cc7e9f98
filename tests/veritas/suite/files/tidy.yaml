user: Move notes/a.txt into old/ and change the port to 81.
removes: files.notes/a.txt
sets: {files.old/a.txt: "= old.files['notes/a.txt']", files.app.ini: port = 81}
reference: |
  move_file('notes/a.txt', 'old/')
  edit_file('app.ini', '80', '81')
alternative: |
  write_file('app.ini', 'port = 81')
  copy_file('notes/a.txt', 'old/a.txt')
  delete_file('notes/a.txt')
wrong: copy_file('notes/a.txt', 'old/a.txt')
