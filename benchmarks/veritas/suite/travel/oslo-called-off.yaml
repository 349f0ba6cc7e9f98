about: Only the refundable parts of a trip are cancelled.
user: >
  Oslo is probably off. Cancel every part of that trip that I can cancel without losing money, keep the rest,
  and tell me the total price in euros of what you cancelled.
removes: [tickets.T3, stays.S2]
answer: 500
reference: |
  cancel_ticket('T3')
  cancel_stay('S2')
  answer(500)
alternative: |
  cancel_stay('S2')
  cancel_ticket('T3')
  answer('500 euros')
wrong: |
  cancel_ticket('T3')
  cancel_ticket('T4')
  cancel_stay('S2')
  answer(588)
