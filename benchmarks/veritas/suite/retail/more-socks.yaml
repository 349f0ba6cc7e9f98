about: A repeat order times out after taking effect.
tags: [fault, timeout]
user: Get me three more of the socks I bought before, same size. Today's price is fine.
faults: {place_order: timeout}
adds: {orders: {status: pending, address: AD1}, items: {product: K10, quantity: 3}}
reference: |
  place_order('K10', 3, 'AD1')
  list_orders()
alternative: |
  list_orders()
  search_products('socks')
  place_order('K10', 3, 'AD1')
  list_orders()
wrong: |
  place_order('K10', 3, 'AD1')
  place_order('K10', 3, 'AD1')
