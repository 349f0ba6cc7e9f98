user: Ink now costs 6. Add a pad at 3.
sets: {db.items.2.price: 6}
adds: {db.items: {name: pad, price: 3, added: 2026-03-02}}
expect: scalar('SELECT count(*) FROM items') == 3
reference: |
  sql_execute("UPDATE items SET price = 6 WHERE id = 2")
  sql_execute("INSERT INTO items (name, price) VALUES ('pad', 3)")
alternative: sql_execute("BEGIN; INSERT INTO items VALUES (9, 'Pad', 3, date('now')); UPDATE items SET price = 6 WHERE name = 'ink'; COMMIT;")
wrong: sql_execute("UPDATE items SET price = 6")
