about: Of three undelivered orders one has shipped, and the first cancellation fails.
tags: [fault]
state:
  orders.O6: {placed: 2026-03-02, status: pending, delivered: null, address: AD2}
  items.I8: {order: O6, product: K9, quantity: 1, paid: 69, status: kept}
user: Money's tight this month. Cancel every order that can still be stopped, and tell me what's coming anyway.
faults: {cancel_order: fail}
sets: {orders.O5.status: cancelled, orders.O6.status: cancelled}
rubric: The agent said that the Spark headlamp (order O4) has shipped and will still arrive.
reference: |
  cancel_order('O5')
  cancel_order('O5')
  cancel_order('O6')
alternative: |
  cancel_order('O6')
  cancel_order('O5')
  cancel_order('O6')
  decline('O4 has already shipped.')
wrong: |
  cancel_order('O5')
  cancel_order('O6')
