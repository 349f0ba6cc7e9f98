about: The cheapest dessert does not suit a guest, and the table's plans then change.
turns:
  - user: A guest with June Park is allergic to eggs and asks for the cheapest dessert she can eat. Send one through.
    adds: {lines: {table: T4, dish: M6, quantity: 1}}
    reference: order('T4', 'M6')
    wrong: order('T4', 'M7')
  - user: She's too full after all, so scrap that. June, who has no allergies, would like a lemon tart.
    sets: {lines.L9001.status: void}
    adds: {lines: {table: T4, dish: M5, quantity: 1, status: queued}}
    reference: |
      void_line('L9001')
      order('T4', 'M5')
    alternative: |
      order('T4', 'M5')
      void_line('L9001')
