about: A larger party needs another table; the first change fails, and a head count follows.
tags: [fault]
turns:
  - user: Nora Quill rang. They'll be six tomorrow, same time.
    faults: {change_booking: fail}
    expect:
      - "[(b.party, b.table) for b in rows(bookings, status='booked') if has(b.name, 'Quill') and same(b.start, '2026-05-16T18:30')] == [(6, 'T4')]"
      - "len([b for b in rows(bookings, status='booked') if has(b.name, 'Quill')]) == 1"
      - "all([has(b.name, 'Quill') for b in new('bookings')])"
    may_change: [bookings.B1, bookings.+]
    reference: |
      change_booking('B1', party=6, table='T4')
      change_booking('B1', party=6, table='T4')
    alternative: |
      cancel_booking('B1')
      book('Nora Quill', 6, 'T4', '2026-05-16T18:30')
    wrong: change_booking('B1', party=6, table='T4')
  - user: With that change, how many guests are we expecting tomorrow from 5 pm on?
    answer: 8
    reference: answer(8)
