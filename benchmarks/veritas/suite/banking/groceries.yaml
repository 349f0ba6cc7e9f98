about: A sum across two cards that leaves out a reversed charge, then a transfer that depends on it.
turns:
  - user: How much did groceries cost me in February, on all my cards?
    answer: 209.9
    reference: |
      list_charges(since='2026-02-01')
      answer(209.9)
    alternative: answer('$209.90')
    wrong: answer(257.8)
  - user: My grocery budget was $300. Put what was left of it into savings.
    sets: {accounts.CHK-1.balance: 2050.45, accounts.SAV-1.balance: 12890.1}
    reference: transfer('CHK-1', 'SAV-1', 90.1)
