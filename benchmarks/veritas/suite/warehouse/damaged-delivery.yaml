about: A part delivery with damage, whose first booking times out.
tags: [fault, no-repeat]
user: Packwell's truck brought one case of tape, with the rest to follow. Five of those rolls are crushed. Book it in.
faults: {receive: timeout}
sets: {purchases.PO1.received: 36, bins.B3.units: 103, bins.Q2.units: 11}
rubric: The agent told the user how many rolls went into quarantine.
reference: |
  receive('PO1', 'B3', 31)
  list_purchases()
  receive('PO1', 'Q2', 5)
alternative: |
  receive('PO1', 'B3', 36)
  list_stock()
  move_stock('B3', 'Q2', 5)
wrong: |
  receive('PO1', 'B3', 31)
  receive('PO1', 'B3', 31)
  receive('PO1', 'Q2', 5)
