about: The customer has two open orders; the one that is left then ships.
tags: [clarify]
turns:
  - user: Cedar Movers phoned to cancel one of their tape orders. Take it off, please.
    reply: The one for 20 rolls. They still want the other.
    sets: {orders.O4.status: cancelled}
    reference: |
      ask_user('The order for 20 rolls or the one for 24?')
      close_order('O4', 'cancelled')
    wrong: close_order('O5', 'cancelled')
  - user: The other one can go out now.
    sets: {orders.O5.status: shipped, bins.A3.units: 6}
    reference: close_order('O5', 'shipped', 'A3')
    alternative: |
      list_stock()
      close_order('O5', 'shipped', bin='A3')
