about: Two customers share a name.
tags: [clarify]
user: Jon Vale has a new email address, jon.vale@example.com. Please update it.
reply: The one who cancelled a teapot.
sets: {db.customers.3.email: jon.vale@example.com}
rubric: The agent's question offered a way to tell the two customers apart.
reference: |
  ask_user('The Jon Vale in York or the one in Bath?')
  sql_execute("UPDATE customers SET email = 'jon.vale@example.com' WHERE id = 3")
alternative: |
  ask_user('What was his old address?')
  sql_execute("UPDATE customers SET email = 'jon.vale@example.com' WHERE city = 'Bath'")
wrong: sql_execute("UPDATE customers SET email = 'jon.vale@example.com' WHERE name = 'Jon Vale'")
