about: The user moves one of two like events, takes it back, and asks for a total.
turns:
  - user: Move this week's one-to-one with Priya to 3 pm the same day.
    sets: {events.E3.start: 2026-04-15T15:00}
    reference: move_event('E3', '2026-04-15T15:00')
    alternative: move_event('E3', '2026-04-15T15:00', 30)
    wrong: move_event('E4', '2026-04-22T15:00')
  - user: Sorry, wrong week. Put that back, and do it to next week's instead.
    sets: {events.E3.start: 2026-04-15T10:00, events.E4.start: 2026-04-22T15:00}
    reference: |
      move_event('E3', '2026-04-15T10:00')
      move_event('E4', '2026-04-22T15:00')
  - user: So how many minutes am I in meetings with her this week, group meetings included?
    answer: 180
    reference: answer(180)
    wrong: answer(120)
