about: A flight chosen by two conditions, then its fare difference.
turns:
  - user: Move my flight out to Lisbon one day later. It has to be direct and land before noon. Leave the hotel alone, I'll ring them.
    sets: {tickets.T1.flight: F3}
    reference: change_flight('T1', 'F3')
    alternative: |
      search_flights('Dublin', 'Lisbon', '2026-05-13')
      change_flight('T1', 'F3')
    wrong: change_flight('T1', 'F2')
  - user: How many euros extra did that change cost me?
    answer: 35
    reference: answer(35)
    wrong: answer(245)
