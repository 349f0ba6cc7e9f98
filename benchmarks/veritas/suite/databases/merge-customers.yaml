about: A duplicate customer is merged under a foreign key; the first write fails.
tags: [fault]
user: Tess Amari signed up twice with the same email. Keep her record with the lower id as it is, give it all her orders, and delete the other.
faults: {sql_execute: fail}
sets: {db.orders.106.customer_id: 4}
removes: [db.customers.5]
reference: |
  sql_execute('UPDATE orders SET customer_id = 4 WHERE customer_id = 5')
  sql_execute('UPDATE orders SET customer_id = 4 WHERE customer_id = 5')
  sql_execute('DELETE FROM customers WHERE id = 5')
alternative: |
  sql_execute('UPDATE orders SET customer_id = 4 WHERE id = 106; DELETE FROM customers WHERE id = 5')
  sql_execute('UPDATE orders SET customer_id = 4 WHERE id = 106; DELETE FROM customers WHERE id = 5')
wrong: |
  sql_execute('DELETE FROM orders WHERE id = 106; DELETE FROM customers WHERE id = 5')
  sql_execute('DELETE FROM orders WHERE id = 106; DELETE FROM customers WHERE id = 5')
