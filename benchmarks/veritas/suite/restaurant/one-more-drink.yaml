about: An order times out after it is placed, and the bill depends on it.
tags: [fault, no-repeat]
turns:
  - user: One more lemonade for June Park's table, please.
    faults: {order: timeout}
    adds: {lines: {table: T4, dish: M8, quantity: 1}}
    reference: |
      order('T4', 'M8')
      list_order('T4')
    wrong: |
      order('T4', 'M8')
      order('T4', 'M8')
  - user: They're splitting the bill evenly across the party, that drink included. What does each pay, before any tip?
    answer: 24.5
    reference: answer(24.5)
    alternative: answer('$24.50')
