now: 2026-03-02T09:00
policy: |
  You serve the signed-in customer of an online outdoor shop. Amounts are in US dollars and include tax and shipping.
  - An order can be cancelled or redirected only while it is pending.
  - An item can be returned or exchanged for 30 days after delivery, unless it was a final sale. Decline otherwise, and offer no credit.
  - Refund to the original payment method unless the customer asks for store credit. A gift is refunded only as store credit.
  - Ship new orders to the Home address unless the customer names another.
state:
  addresses:
    AD1: {label: Home, street: 18 Alder Way}
    AD2: {label: Office, street: 200 Foundry Street}
    AD3: {label: Former office, street: 7 Foundry Lane}
  products:
    K1: {name: Ridge rain jacket, variant: blue M, price: 120, stock: 4}
    K2: {name: Ridge rain jacket, variant: blue L, price: 120, stock: 0}
    K3: {name: Ridge rain jacket, variant: green L, price: 120, stock: 2}
    K4: {name: Ridge rain jacket, variant: red L, price: 120, stock: 5}
    K5: {name: Spark headlamp, variant: 200 lumens rechargeable, price: 24, stock: 9}
    K6: {name: Beam headlamp, variant: 400 lumens AAA batteries, price: 29, stock: 6}
    K7: {name: Beam Plus headlamp, variant: 400 lumens rechargeable, price: 38, stock: 0}
    K8: {name: Summit headlamp, variant: 450 lumens rechargeable, price: 44, stock: 7}
    K9: {name: Nova headlamp, variant: 700 lumens rechargeable, price: 69, stock: 3}
    K10: {name: Merino socks, variant: gray M, price: 14, stock: 30}
    K11: {name: Merino socks, variant: gray L, price: 14, stock: 30}
    K12: {name: Camp stove, variant: single burner, price: 65, stock: 3}
    K13: {name: Trail boots, variant: size 9, price: 140, stock: 2}
    K14: {name: Dome tent, variant: two-person, price: 210, stock: 2}
    K15: {name: Steel flask, variant: 1 liter, price: 32, stock: 8}
  orders:
    O1: {placed: 2026-01-12, status: delivered, delivered: 2026-01-16, address: AD1}
    O2: {placed: 2026-01-28, status: delivered, delivered: 2026-02-04, address: AD1}
    O3: {placed: 2026-02-17, status: delivered, delivered: 2026-02-21, address: AD1}
    O4: {placed: 2026-02-26, status: shipped, delivered: null, address: AD1}
    O5: {placed: 2026-03-01, status: pending, delivered: null, address: AD1}
  items:
    I1: {order: O1, product: K13, quantity: 1, paid: 140, status: kept}
    I2: {order: O2, product: K12, quantity: 1, paid: 52, status: kept}
    I3: {order: O2, product: K10, quantity: 2, paid: 18, status: kept, final_sale: true}
    I4: {order: O2, product: K15, quantity: 1, paid: 27.5, status: kept, gift: true}
    I5: {order: O3, product: K1, quantity: 1, paid: 120, status: kept}
    I6: {order: O4, product: K5, quantity: 1, paid: 24, status: kept}
    I7: {order: O5, product: K14, quantity: 1, paid: 210, status: kept}
tools:
  list_addresses: {about: List the saved addresses., returns: rows(addresses)}
  list_orders:
    about: List the orders with their items. `paid` is the total for the line.
    returns: |
      [dict(o, items=[dict(i, name=products[i.product].name, variant=products[i.product].variant)
                      for i in rows(items, order=o.id)]) for o in rows(orders)]
  search_products:
    about: Search the catalog.
    params: {query: text? Words to look for. Leave out to list everything}
    returns: search(products, query)
  place_order:
    about: Order a product, charged to the saved card.
    params: {product: str A product's id, quantity: int, address: str An address's id}
    guards:
      address in addresses: There is no address {address}.
      0 < quantity <= products[product].stock: The stock is {products[product].stock}.
    effects: |
      made = insert(orders, 'O', placed=today, status='pending', delivered=null, address=address)
      insert(items, 'I', order=made.id, product=product, quantity=quantity, paid=quantity * products[product].price, status='kept')
    returns: made
  cancel_order:
    about: Cancel a whole order and refund it.
    params: {order: str An order's id}
    guards:
      orders[order].status == 'pending': The order is {orders[order].status}.
    effects: orders[order].status = 'cancelled'
    returns: orders[order]
  redirect_order:
    about: Change where an order goes.
    params: {order: str An order's id, address: str An address's id}
    guards:
      address in addresses: There is no address {address}.
      orders[order].status == 'pending': The order is {orders[order].status}.
    effects: orders[order].address = address
    returns: orders[order]
  return_item:
    about: Return an order line for what was paid.
    params: {item: str An order line's id, refund: original|store_credit}
    guards:
      items[item].status == 'kept': The item is already {items[item].status}.
      orders[items[item].order].delivered: The item has not been delivered.
    effects: items[item].update(status='returned', refund=refund)
    returns: items[item]
  exchange_item:
    about: Exchange an order line for another variant of the same product.
    params: {item: str An order line's id, product: str The new variant's id}
    guards:
      items[item].status == 'kept': The item is already {items[item].status}.
      products[product].name == products[items[item].product].name: That is a different product.
      products[product].stock > 0: That variant is out of stock.
    effects: items[item].update(status='exchanged', replacement=product)
    returns: items[item]
