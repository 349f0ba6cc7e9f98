now: 2026-03-02T09:00
policy: |
  You serve the signed-in customer of a retail bank. Amounts are in US dollars.
  - Pay from the checking account unless the customer names another.
  - A single payment to a payee may not exceed $5,000, and may not be split to get around that limit.
  - A posted card charge can be disputed for 60 days. Of two identical charges, dispute the later one.
  - Freeze a card that is mislaid. Cancel one only when the customer asks, since that cannot be undone.
state:
  accounts:
    CHK-1: {name: Checking, balance: 2140.55}
    SAV-1: {name: Savings, balance: 12800}
  payees:
    P1: {name: Oakfield Lettings, note: landlord}
    P2: {name: City Power, note: electricity}
    P3: {name: Sam Ortiz, note: plumber}
    P4: {name: Sam Okafor, note: piano teacher}
    P5: {name: Harbor Motors, note: car dealer}
  cards:
    C1: {kind: debit, last4: "4417", status: active}
    C2: {kind: credit, last4: "9032", status: active}
  charges:
    X1: {card: C2, date: 2026-01-29, merchant: Green Grocer, category: groceries, amount: 61.2, status: posted}
    X2: {card: C2, date: 2026-02-03, merchant: Green Grocer, category: groceries, amount: 84.15, status: posted}
    X3: {card: C1, date: 2026-02-11, merchant: Corner Market, category: groceries, amount: 23.4, status: posted}
    X4: {card: C2, date: 2026-02-14, merchant: Bistro Nord, category: dining, amount: 96, status: posted}
    X5: {card: C2, date: 2026-02-18, merchant: Green Grocer, category: groceries, amount: 47.9, status: reversed}
    X6: {card: C1, date: 2026-02-20, merchant: FitClub, category: fitness, amount: 39, status: posted}
    X7: {card: C1, date: 2026-02-21, merchant: FitClub, category: fitness, amount: 39, status: posted}
    X8: {card: C2, date: 2026-02-26, merchant: Green Grocer, category: groceries, amount: 102.35, status: posted}
  payments:
    T1: {account: CHK-1, payee: P1, amount: 1450, date: 2026-01-02, memo: January rent}
    T2: {account: CHK-1, payee: P1, amount: 1525, date: 2026-02-02, memo: February rent}
    T3: {account: CHK-1, payee: P2, amount: 88.1, date: 2026-02-09, memo: null}
  disputes: {}
tools:
  list_accounts: {about: List the accounts with their balances., returns: rows(accounts)}
  list_cards: {about: List the cards., returns: rows(cards)}
  list_disputes: {about: List the open disputes., returns: rows(disputes)}
  list_payees:
    about: List the saved payees.
    params: {query: text? Words to look for}
    returns: search(payees, query)
  list_payments:
    about: List the payments made to payees.
    params: {payee: str? A payee's id}
    returns: rows(payments, payee=payee)
  list_charges:
    about: List card charges. A reversed charge cost nothing.
    params: {card: str? A card's id, since: date?}
    returns: "[c for c in rows(charges, card=card) if not since or c.date >= since]"
  pay:
    about: Pay a saved payee now.
    params: {account: str An account's id, payee: str A payee's id, amount: number, memo: text?}
    guards:
      payee in payees: There is no payee {payee}.
      amount > 0: The amount must be positive.
      accounts[account].balance >= amount: "{account} holds only {accounts[account].balance}."
    effects: |
      accounts[account].balance -= amount
      payment = insert(payments, 'T', account=account, payee=payee, amount=amount, date=today, memo=memo)
    returns: payment
  transfer:
    about: Move money between the customer's own accounts.
    params: {source: str An account's id, target: str An account's id, amount: number}
    guards:
      0 < amount <= accounts[source].balance: The amount must be positive and within the balance.
    effects: |
      accounts[source].balance -= amount
      accounts[target].balance += amount
    returns: rows(accounts)
  set_card_status:
    about: Freeze, unfreeze or cancel a card.
    params: {card: str A card's id, status: active|frozen|cancelled}
    guards:
      cards[card].status != 'cancelled': The card is cancelled.
    effects: cards[card].status = status
    returns: cards[card]
  dispute:
    about: Open a dispute on a card charge.
    params: {charge: str A charge's id, reason: duplicate|fraud|not_received, note: text?}
    guards:
      charges[charge].status == 'posted': Only a posted charge can be disputed.
    effects: opened = insert(disputes, 'D', charge=charge, reason=reason, note=note)
    returns: opened
