about: An append times out after taking effect.
tags: [timeout]
user: Add my 6 hours for Birch on 2 March 2026 to the end of the hours sheet, written like the other rows.
faults: {append_file: timeout}
sets: {files.hours.csv: "date,client,hours\n2026-02-24,alder,3\n2026-02-25,birch,2.5\n2026-02-27,alder,4\n2026-03-02,birch,6"}
reference: |
  append_file('hours.csv', '2026-03-02,birch,6\n')
  read_file('hours.csv')
alternative: edit_file('hours.csv', 'alder,4', 'alder,4\n2026-03-02,birch,6')
wrong: |
  append_file('hours.csv', '2026-03-02,birch,6\n')
  append_file('hours.csv', '2026-03-02,birch,6\n')
