about: A relative update times out after taking effect, then the user takes part of it back.
tags: [timeout]
turns:
  - user: Put our green teas up by 10%. They are $10 and $20 at the moment. Existing orders keep their prices.
    faults: {sql_execute: timeout}
    sets: {db.products.1.price: 11, db.products.2.price: 22}
    reference: |
      sql_execute("UPDATE products SET price = round(price * 1.1, 2) WHERE kind = 'green' AND id < 3")
      sql_query('SELECT * FROM products')
    alternative: |
      sql_execute('UPDATE products SET price = 11 * id WHERE id IN (1, 2)')
      sql_execute('UPDATE products SET price = 11 * id WHERE id IN (1, 2)')
    wrong: |
      sql_execute("UPDATE products SET price = price * 1.1 WHERE kind = 'green'")
      sql_execute("UPDATE products SET price = price * 1.1 WHERE kind = 'green'")
  - user: On second thought, put the big pack back to what it was.
    sets: {db.products.2.price: 20}
    reference: sql_execute('UPDATE products SET price = 20 WHERE id = 2')
