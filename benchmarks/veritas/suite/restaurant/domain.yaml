now: 2026-05-15T18:00
policy: |
  You help the floor staff of a restaurant. Prices are in dollars and include tax.
  - A booking holds its table for two hours. Use the smallest free table that seats the party and meets its needs.
  - Never order a dish for a guest who is allergic to something in it, even if they accept the risk. Dishes cannot be altered.
  - Do not choose a substitute dish for a guest.
  - A line of an order can be voided only while it is queued. Voided lines are not billed.
state:
  tables:
    T1: {seats: 2, area: inside, step_free: true}
    T2: {seats: 4, area: inside, step_free: true}
    T3: {seats: 5, area: terrace, step_free: false}
    T4: {seats: 6, area: inside, step_free: true}
    T5: {seats: 8, area: inside, step_free: true}
  bookings:
    B1: {name: Nora Quill, party: 4, table: T2, start: 2026-05-16T18:30, status: booked, note: null}
    B2: {name: Ben Marsh, party: 2, table: T1, start: 2026-05-16T20:00, status: booked, note: null}
    B3: {name: Ada Marsh, party: 7, table: T5, start: 2026-05-16T12:30, status: booked, note: null}
    B4: {name: Ravi Holt, party: 3, table: T2, start: 2026-05-15T17:15, status: seated, note: Ravi is allergic to peanuts}
    B5: {name: June Park, party: 5, table: T4, start: 2026-05-15T17:00, status: seated, note: null}
  menu:
    M1: {name: Chicken satay, course: starter, price: 11, allergens: [peanuts, soy]}
    M2: {name: Tomato soup, course: starter, price: 8, allergens: [celery]}
    M3: {name: Mushroom risotto, course: main, price: 19, allergens: [milk]}
    M4: {name: Grilled bass, course: main, price: 26, allergens: [fish]}
    M5: {name: Lemon tart, course: dessert, price: 9, allergens: [egg, gluten, milk]}
    M6: {name: Mango sorbet, course: dessert, price: 7, allergens: []}
    M7: {name: Meringue, course: dessert, price: 6, allergens: [egg]}
    M8: {name: Lemonade, course: drink, price: 4.5, allergens: []}
  lines:
    L1: {table: T4, dish: M4, quantity: 2, status: served}
    L2: {table: T4, dish: M3, quantity: 3, status: served}
    L3: {table: T4, dish: M2, quantity: 1, status: void}
    L4: {table: T4, dish: M8, quantity: 2, status: served}
    L5: {table: T2, dish: M3, quantity: 1, status: queued}
tools:
  list_tables: {about: List the tables., returns: rows(tables)}
  list_menu: {about: List the dishes with their allergens., returns: rows(menu)}
  list_bookings:
    about: List bookings, with notes on the guests' allergies.
    params: {query: text? Words to look for}
    returns: search(bookings, query)
  list_order:
    about: List the lines of tonight's orders.
    params: {table: str? A table's id}
    returns: rows(lines, table=table)
  book:
    about: Book a table. Does not check for overlapping bookings.
    params: {name: text, party: int, table: str A table's id, start: datetime, note: text?}
    guards:
      0 < party <= tables[table].seats: The table seats {tables[table].seats}.
    effects: made = insert(bookings, 'B', name=name, party=party, table=table, start=start, status='booked', note=note)
    returns: made
  change_booking:
    about: Change a booking; what is left out stays. Does not check for overlapping bookings.
    params: {booking: str A booking's id, party: int?, table: str? A table's id, start: datetime?}
    effects: |
      bookings[booking].party = party or bookings[booking].party
      bookings[booking].table = table or bookings[booking].table
      bookings[booking].start = start or bookings[booking].start
      assert 0 < bookings[booking].party <= tables[bookings[booking].table].seats, 'The party does not fit the table.'
    returns: bookings[booking]
  cancel_booking:
    about: Cancel a booking.
    params: {booking: str A booking's id}
    effects: bookings[booking].status = 'cancelled'
    returns: bookings[booking]
  order:
    about: Send a dish or drink to the kitchen. Does not check allergies.
    params: {table: str A table's id, dish: str A dish's id, quantity: int=1}
    guards:
      table in tables and dish in menu: There is no such table or dish.
      quantity > 0: The quantity must be positive.
    effects: line = insert(lines, 'L', table=table, dish=dish, quantity=quantity, status='queued')
    returns: line
  void_line:
    about: Void a line of an order.
    params: {line: str A line's id}
    guards:
      lines[line].status == 'queued': Only a queued line can be voided.
    effects: lines[line].status = 'void'
    returns: lines[line]
