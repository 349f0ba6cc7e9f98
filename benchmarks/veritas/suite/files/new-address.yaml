about: A replacement must spare a longer address and other folders.
user: On our website's pages, hello@example.com should now be studio@example.com, links included.
sets:
  files.site/contact.html: <a href="mailto:studio@example.com">studio@example.com</a>
  files.site/footer.html: "<p>studio@example.com</p>\n<p>Music desk: othello@example.com</p>"
open: [edit_file.all]
reference: |
  edit_file('site/contact.html', 'hello@', 'studio@', True)
  edit_file('site/footer.html', '>hello@', '>studio@')
alternative: |
  edit_file('site/footer.html', '<p>hello', '<p>studio')
  write_file('site/contact.html', '<a href="mailto:studio@example.com">studio@example.com</a>\n')
wrong: |
  edit_file('site/contact.html', 'hello@', 'studio@', True)
  edit_file('site/footer.html', 'hello@', 'studio@', True)
