about: Revenue uses the price paid, and a follow-up keeps the same filter.
turns:
  - user: What is the total value of the shipped orders placed in February 2026, at the prices people paid?
    answer: 84
    reference: |
      sql_query("SELECT sum(quantity * unit_price) FROM orders WHERE status = 'shipped' AND placed LIKE '2026-02%'")
      answer(84)
    alternative: answer('$84.00')
    wrong: answer(88)
  - user: Which product made up most of that? Give me its full name.
    answer: Assam 100 g
    reference: answer('Assam 100 g')
