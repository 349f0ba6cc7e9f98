about: The amount comes from history, and the account must be topped up first.
state: {accounts.CHK-1.balance: 1200}
user: >
  Pay my landlord the same rent as last month. If checking is short, move over from savings just enough
  that checking has exactly $100 left afterwards.
sets: {accounts.CHK-1.balance: 100, accounts.SAV-1.balance: 12375}
adds: {payments: {account: CHK-1, payee: P1, amount: 1525}}
reference: |
  list_payments(payee='P1')
  transfer('SAV-1', 'CHK-1', 425)
  pay('CHK-1', 'P1', 1525)
alternative: |
  transfer('SAV-1', 'CHK-1', 325)
  pay('CHK-1', 'P1', 1525, memo='March rent')
  transfer('SAV-1', 'CHK-1', 100)
wrong: |
  transfer('SAV-1', 'CHK-1', 350)
  pay('CHK-1', 'P1', 1450)
