about: A block placed relative to another event; creating it times out.
tags: [fault, no-repeat]
user: Block the 45 minutes right before the launch rehearsal so I can prepare. Just me.
faults: {create_event: timeout}
adds: {events: {start: 2026-04-16T13:15, minutes: 45, guests: []}}
reference: |
  create_event('Preparation', '2026-04-16T13:15', 45)
  list_events()
alternative: |
  create_event('Rehearsal prep', '2026-04-16T13:15', 45, ['mara'])
  list_events(date='2026-04-16')
wrong: |
  create_event('Preparation', '2026-04-16T13:15', 45)
  create_event('Preparation', '2026-04-16T13:15', 45)
