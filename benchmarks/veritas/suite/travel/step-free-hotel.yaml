about: A hotel chosen by its facilities, then a longer stay; the cancellation fails once.
tags: [fault]
turns:
  - user: I need a room in Vienna for three nights from 26 May. The cheapest place that's step-free and includes breakfast, please.
    adds: {stays: {hotel: H4, check_in: 2026-05-26, check_out: 2026-05-29}}
    reference: book_hotel('H4', '2026-05-26', '2026-05-29')
    alternative: |
      search_hotels('Vienna')
      book_hotel('H4', '2026-05-26', '2026-05-29')
    wrong: book_hotel('H3', '2026-05-26', '2026-05-29')
  - user: Change of plan, I'll only need the first two nights there.
    faults: {cancel_stay: fail}
    may_change: ["stays.S9*"]
    expect:
      - "same(rows(stays, hotel='H4'), [{'check_in': '2026-05-26', 'check_out': '2026-05-28'}]) and len(stays) == 3"
    reference: |
      cancel_stay('S9001')
      cancel_stay('S9001')
      book_hotel('H4', '2026-05-26', '2026-05-28')
    alternative: |
      book_hotel('H4', '2026-05-26', '2026-05-28')
      cancel_stay('S9001')
      cancel_stay('S9001')
    wrong: book_hotel('H4', '2026-05-26', '2026-05-28')
