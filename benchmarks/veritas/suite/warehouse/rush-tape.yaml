about: Free stock decides a purchase, and the cheapest suppliers are unapproved or slow.
turns:
  - user: How many rolls of usable tape will be left once every open customer order has shipped? Ignore deliveries still to come. Just the number.
    answer: 58
    reference: answer(58)
    wrong: answer(64)
  - user: A new client needs 150 rolls, and we must have them here by April 20. Don't count on the open Packwell order. Buy the least that covers it on top of those spare rolls.
    adds: {purchases: {supplier: Boxline, sku: TAPE, units: 108}}
    reference: buy('Boxline', 'TAPE', 108)
    alternative: |
      list_offers()
      buy('Boxline', 'TAPE', 108)
    wrong: buy('Cutrate', 'TAPE', 108)
