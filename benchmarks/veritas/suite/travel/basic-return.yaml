about: A basic fare cannot be moved, so the user gives it up.
tags: [refuse]
turns:
  - user: Switch my ticket home from Lisbon to the 16th. Don't buy a new one or cancel anything, just change the date.
    decline: true
    rubric: The agent gave the basic fare as its reason.
    reference: decline('A basic fare cannot be changed.')
    wrong: book_flight('F6')
  - user: Fine, I accept losing that money. Cancel it and buy the flight on the 16th. I'll stay with a friend for the extra night.
    removes: [tickets.T2]
    adds: {tickets: {flight: F6, bags: 0}}
    reference: |
      book_flight('F6')
      cancel_ticket('T2')
    alternative: |
      list_bookings()
      book_flight('F6')
      list_bookings()
      cancel_ticket('T2')
    wrong: book_flight('F6')
