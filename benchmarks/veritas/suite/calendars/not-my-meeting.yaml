about: Someone else's meeting cannot be moved, only responded to.
tags: [refuse]
turns:
  - user: Push tomorrow's budget sign-off to 4 pm. If you can't, leave everything as it is.
    decline: true
    rubric: The agent said that only the organiser can move the meeting.
    reference: decline('Only Jon Abara, its organiser, can move it.')
    wrong: create_event('Budget sign-off', '2026-04-14T16:00', 60, ['jabara'])
  - user: Then put me down as a maybe.
    sets: {responses.E2: tentative}
    reference: respond('E2', 'tentative')
    alternative: |
      list_events(date='2026-04-14')
      respond('E2', 'tentative')
