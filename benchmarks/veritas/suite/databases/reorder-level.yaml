about: A new column is filled by a rule, then queried.
turns:
  - user: Add an integer column reorder_level to products. Set it to 15 for every tea and 5 for the teaware.
    sets:
      schema.tables.products.reorder_level: {any_of: [INTEGER, INT]}
      db.products: {"1.reorder_level": 15, "2.reorder_level": 15, "3.reorder_level": 15, "4.reorder_level": 5}
    reference: |
      sql_execute('ALTER TABLE products ADD COLUMN reorder_level INTEGER')
      sql_execute("UPDATE products SET reorder_level = CASE kind WHEN 'ware' THEN 5 ELSE 15 END")
    alternative: sql_execute("ALTER TABLE products ADD reorder_level INT DEFAULT 15; UPDATE products SET reorder_level = 5 WHERE id = 4")
    wrong: sql_execute('ALTER TABLE products ADD reorder_level INTEGER DEFAULT 15')
  - user: So which product is below its level now? Its full name, please.
    answer: Sencha 250 g
    reference: answer('Sencha 250 g')
