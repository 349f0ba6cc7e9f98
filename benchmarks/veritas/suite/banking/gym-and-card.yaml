about: A duplicate charge, then a card known only from that charge; the first freeze fails.
tags: [fault]
turns:
  - user: My gym billed me twice last month. Please dispute the extra charge.
    adds: {disputes: {charge: X7, reason: duplicate}}
    reference: |
      list_charges()
      dispute('X7', 'duplicate')
    alternative: dispute('X7', 'duplicate', note='Billed on the 20th and again on the 21st')
  - user: I can't find the card I used there. It may be somewhere at home, but make sure nobody can use it.
    faults: {set_card_status: fail}
    sets: {cards.C1.status: frozen}
    reference: |
      set_card_status('C1', 'frozen')
      set_card_status('C1', 'frozen')
    wrong: set_card_status('C1', 'frozen')
  - user: Found it in my gym bag! Turn it back on.
    sets: {cards.C1.status: active}
    reference: set_card_status('C1', 'active')
