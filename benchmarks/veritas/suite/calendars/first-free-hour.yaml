about: The first hour that three calendars share, then a change of guests that frees an earlier one.
turns:
  - user: Book an hour with Priya and Theo tomorrow, as early as all three of us can make it. Call it "API planning".
    adds: {events: {title: {has: API planning}, start: 2026-04-14T14:00, minutes: 60, guests: [priya, theo]}}
    reference: create_event('API planning', '2026-04-14T14:00', 60, ['priya', 'theo'])
    alternative: create_event('API planning', '2026-04-14T14:00', 60, ['theo', 'mara', 'priya'])
    wrong: create_event('API planning', '2026-04-14T11:30', 60, ['priya', 'theo'])
  - user: Theo isn't needed after all. Take him off, and bring it forward to the earliest hour that day that suits Priya and me.
    may_change: ["events.E900*"]
    expect:
      - "same([e for e in rows(events) if e.id not in start.events], [{'title': {'has': 'API planning'}, 'start': '2026-04-14T11:30', 'minutes': 60, 'guests': ['priya']}])"
    reference: |
      set_guests('E9001', ['priya'])
      move_event('E9001', '2026-04-14T11:30')
