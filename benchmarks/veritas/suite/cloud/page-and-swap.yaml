about: A page just after a handover times out, then two shifts are traded.
tags: [fault, no-repeat]
turns:
  - user: The disk on db-1 is 97% full. Page whoever's on call for it, and put the server's name in the message.
    faults: {page: timeout}
    adds: {pages: {person: kofi@example.com, message: {has: db-1}}}
    reference: |
      page('kofi@example.com', 'The disk on db-1 is 97% full.')
      list_on_call()
    wrong: |
      page('kofi@example.com', 'db-1 is nearly full.')
      page('kofi@example.com', 'db-1 is nearly full.')
  - user: They've fixed it, but they're feeling ill. Trade their current shift with the next one on that rota. Both already know, so no more pages.
    sets: {shifts.S2.person: ines@example.com, shifts.S3.person: kofi@example.com}
    reference: |
      assign_shift('S2', 'ines@example.com')
      assign_shift('S3', 'kofi@example.com')
    alternative: |
      assign_shift('S3', 'kofi@example.com')
      assign_shift('S2', 'ines@example.com')
