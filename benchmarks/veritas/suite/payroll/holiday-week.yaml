about: Leave spans a weekend and a holiday, then is cut short.
turns:
  - user: Book Priya off from Thursday May 21 through Wednesday May 27, as one booking.
    sets: {employees.E4.leave_days: 7}
    adds: {leave: {employee: E4, first_day: 2026-05-21, last_day: 2026-05-27, working_days: 4}}
    reference: book_leave('E4', '2026-05-21', '2026-05-27', 4)
    wrong: book_leave('E4', '2026-05-21', '2026-05-27', 5)
  - user: Now she'd like to know how many days she'd have left to book if she dropped her July week. Just the number, and don't change anything.
    answer: 12
    reference: answer(12)
    alternative: |
      list_leave()
      answer('12')
    wrong: answer(16)
  - user: She's decided. Drop July and keep May.
    sets: {employees.E4.leave_days: 12}
    removes: [leave.L1]
    reference: cancel_leave('L1')
