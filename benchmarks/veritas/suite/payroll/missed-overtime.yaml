about: Underpaid overtime is worked out, then paid once despite a timeout.
tags: [fault, no-repeat]
turns:
  - user: Tomas says his April overtime came up short. How many dollars do we still owe him for April? Don't pay it yet.
    answer: 198
    reference: answer(198)
    alternative: answer('$198.00')
    wrong: answer(330)
  - user: Put that right, please. Only April's for now.
    faults: {adjust_pay: timeout}
    adds: {adjustments: {employee: E5, run: 2026-05, kind: overtime, amount: 198}}
    reference: |
      adjust_pay('E5', '2026-05', 'overtime', 198)
      list_pay()
    wrong: |
      adjust_pay('E5', '2026-05', 'overtime', 198)
      adjust_pay('E5', '2026-05', 'overtime', 198)
