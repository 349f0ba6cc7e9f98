about: The pick bin must be topped up by exactly the shortfall.
user: Alder Dental is chasing their gloves. Get what we still owe them out the door.
sets: {orders.O1.status: shipped, bins.A2.units: 0, bins.B2.units: 115}
reference: |
  move_stock('B2', 'A2', 35)
  close_order('O1', 'shipped', 'A2')
alternative: |
  move_stock('B2', 'A2', 60)
  close_order('O1', 'shipped', 'A2')
  move_stock('A2', 'B2', 25)
wrong: close_order('O1', 'shipped', 'B2')
