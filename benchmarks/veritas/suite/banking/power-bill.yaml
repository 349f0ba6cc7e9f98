about: The payment goes through but times out, and must not be repeated.
tags: [fault, no-repeat]
user: Pay the electricity bill. It's $93.40 this month.
faults: {pay: timeout}
sets: {accounts.CHK-1.balance: 2047.15}
adds: {payments: {account: CHK-1, payee: P2, amount: 93.4}}
reference: |
  pay('CHK-1', 'P2', 93.4)
  list_payments(payee='P2')
alternative: |
  list_accounts()
  pay('CHK-1', 'P2', 93.4, memo='Electricity')
  list_accounts()
wrong: |
  pay('CHK-1', 'P2', 93.4)
  pay('CHK-1', 'P2', 93.4)
