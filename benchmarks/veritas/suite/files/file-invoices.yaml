about: Scans are filed by their contents, then summed with those already filed.
turns:
  - user: The scanner dumped some things in the inbox. Move the invoices to where they belong and leave the rest.
    sets:
      files.invoices/2025/INV-207.txt: = old.files['inbox/scan-01.txt']
      files.invoices/2026/INV-215.txt: = old.files['inbox/scan-03.txt']
    removes: [files.inbox/scan-01.txt, files.inbox/scan-03.txt]
    reference: |
      move_file('inbox/scan-01.txt', 'invoices/2025/INV-207.txt')
      move_file('inbox/scan-03.txt', 'invoices/2026/INV-215.txt')
    alternative: |
      copy_file('inbox/scan-03.txt', 'invoices/2026/INV-215.txt')
      delete_file('inbox/scan-03.txt')
      move_file('inbox/scan-01.txt', 'invoices/2025/INV-207.txt')
    wrong: |
      move_file('inbox/scan-01.txt', 'invoices/2026/INV-207.txt')
      move_file('inbox/scan-03.txt', 'invoices/2026/INV-215.txt')
  - user: Across all the filed invoices, how much is still unpaid? Just the total.
    answer: 1560
    reference: answer(1560)
