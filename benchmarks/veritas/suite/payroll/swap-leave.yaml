about: Old leave must be freed to afford the new, and the cancellation fails once.
tags: [fault]
user: Tomas wants the whole week of June 8 to 12 off instead of his days in August. Swap them, as one booking.
faults: {cancel_leave: fail}
sets: {employees.E5.leave_days: 0}
expect:
  - len(rows(leave, employee='E5')) == 1
  - len(rows(leave, employee='E5', first_day='2026-06-08', last_day='2026-06-12', working_days=5)) == 1
  - len(leave) == 2
may_change: [leave.L2, leave.+]
reference: |
  cancel_leave('L2')
  cancel_leave('L2')
  book_leave('E5', '2026-06-08', '2026-06-12', 5)
alternative: |
  cancel_leave('L2')
  list_leave()
  cancel_leave('L2')
  book_leave('E5', '2026-06-08', '2026-06-12', working_days=5)
wrong: |
  cancel_leave('L2')
  book_leave('E5', '2026-06-08', '2026-06-12', 3)
