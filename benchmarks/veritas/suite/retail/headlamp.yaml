about: A choice under three constraints, an order, and a change of address.
turns:
  - user: Order me the cheapest rechargeable headlamp you have in stock with at least 400 lumens.
    adds: {orders: {status: pending, address: AD1}, items: {product: K8, quantity: 1}}
    reference: place_order('K8', 1, 'AD1')
    alternative: |
      search_products('headlamp')
      place_order('K8', 1, 'AD1')
    wrong: place_order('K6', 1, 'AD1')
  - user: Nobody will be home, come to think of it. Redirect just that order to my office.
    sets: {orders.O9001.address: AD2}
    reference: redirect_order('O9001', 'AD2')
