now: 2026-04-14T10:00
policy: |
  You assist the shift lead of a parts warehouse. Quantities are single units.
  - Ship an order whole, from one bin in the pick zone. If that bin is short, move just the shortfall into it from the bulk zone.
  - Stock in the quarantine zone may not be shipped or moved out, whoever asks. Only the quality team can release it.
  - Book a delivery as it arrived: sound units into the item's bulk bin, damaged ones into its quarantine bin.
  - Buy in whole cases, from the approved supplier with the lowest unit price who can deliver in time. Lead times are calendar days.
  - Correct a bin's quantity only after a physical count.
state:
  items:
    GLV-M: {name: Nitrile gloves medium, case: 50}
    GLV-L: {name: Nitrile gloves large, case: 50}
    TAPE: {name: Packing tape, case: 36}
    BATT: {name: Drill battery, case: 10}
  bins:
    A1: {zone: pick, sku: GLV-M, units: 40}
    A2: {zone: pick, sku: GLV-L, units: 25}
    A3: {zone: pick, sku: TAPE, units: 30}
    A4: {zone: pick, sku: BATT, units: 4}
    B1: {zone: bulk, sku: GLV-M, units: 300}
    B2: {zone: bulk, sku: GLV-L, units: 150}
    B3: {zone: bulk, sku: TAPE, units: 72}
    B4: {zone: bulk, sku: BATT, units: 0}
    Q1: {zone: quarantine, sku: BATT, units: 20}
    Q2: {zone: quarantine, sku: TAPE, units: 6}
  orders:
    O1: {customer: Alder Dental, sku: GLV-L, units: 60, status: open}
    O2: {customer: Alder Dental, sku: GLV-M, units: 30, status: shipped}
    O3: {customer: Birch Builders, sku: BATT, units: 12, status: open}
    O4: {customer: Cedar Movers, sku: TAPE, units: 20, status: open}
    O5: {customer: Cedar Movers, sku: TAPE, units: 24, status: open}
    O6: {customer: Dune Print, sku: TAPE, units: 15, status: cancelled}
  offers:
    - {supplier: Packwell, sku: TAPE, unit_price: 1.1, lead_days: 10, approved: true}
    - {supplier: Boxline, sku: TAPE, unit_price: 1.3, lead_days: 3, approved: true}
    - {supplier: Cutrate, sku: TAPE, unit_price: 0.9, lead_days: 2, approved: false}
    - {supplier: Voltway, sku: BATT, unit_price: 31, lead_days: 5, approved: true}
    - {supplier: Boxline, sku: BATT, unit_price: 36, lead_days: 4, approved: true}
  purchases:
    PO1: {supplier: Packwell, sku: TAPE, units: 108, received: 0, status: open}
    PO2: {supplier: Packwell, sku: TAPE, units: 72, received: 72, status: complete}
tools:
  list_stock:
    about: List the items with their case sizes, and the bins with what they hold.
    returns: "{'items': rows(items), 'bins': rows(bins)}"
  list_orders: {about: List customers' orders., returns: rows(orders)}
  list_purchases: {about: List purchase orders., returns: rows(purchases)}
  list_offers: {about: List suppliers' prices and lead times., returns: offers}
  move_stock:
    about: Move units between two bins of the same item.
    params: {source: str A bin's id, target: str A bin's id, units: int}
    guards:
      bins[source].sku == bins[target].sku: The bins hold different items.
      0 < units <= bins[source].units: "{source} holds {bins[source].units} units."
    effects: |
      bins[source].units -= units
      bins[target].units += units
    returns: rows(bins, sku=bins[source].sku)
  record_count:
    about: Set a bin's quantity to what was counted.
    params: {bin: str A bin's id, units: int}
    guards:
      units >= 0: A count cannot be negative.
    effects: bins[bin].units = units
    returns: bins[bin]
  close_order:
    about: Ship a customer's order from a bin, or cancel it.
    params: {order: str An order's id, outcome: shipped|cancelled, bin: str? The bin to ship from}
    guards:
      orders[order].status == 'open': The order is not open.
    effects: |
      if outcome == 'shipped':
          assert bin in bins and bins[bin].sku == orders[order].sku, 'Name a bin that holds this item.'
          assert bins[bin].units >= orders[order].units, 'The bin holds too few units.'
          bins[bin].units -= orders[order].units
      orders[order].status = outcome
    returns: orders[order]
  buy:
    about: Place a purchase order.
    params: {supplier: str A supplier's name, sku: str An item's id, units: int}
    guards:
      any([o.supplier == supplier and o.sku == sku for o in offers]): "{supplier} does not sell {sku}."
      units > 0 and units % items[sku].case == 0: Order whole cases.
    effects: placed = insert(purchases, 'PO', supplier=supplier, sku=sku, units=units, received=0, status='open')
    returns: placed
  receive:
    about: Book delivered units of a purchase order into a bin.
    params: {purchase: str A purchase order's id, bin: str A bin's id, units: int}
    guards:
      bins[bin].sku == purchases[purchase].sku: The bin holds another item.
      0 < units <= purchases[purchase].units - purchases[purchase].received: That many units are not outstanding.
    effects: |
      bins[bin].units += units
      purchases[purchase].received += units
      if purchases[purchase].received == purchases[purchase].units:
          purchases[purchase].status = 'complete'
    returns: purchases[purchase]
