about: Two payees are called Sam.
tags: [clarify]
user: Send Sam $120, please.
reply: Sam Okafor, the piano teacher.
sets: {accounts.CHK-1.balance: 2020.55}
adds: {payments: {account: CHK-1, payee: P4, amount: 120}}
rubric: The question made clear that the recipient was in doubt.
reference: |
  list_payees('Sam')
  ask_user('Sam Ortiz or Sam Okafor?')
  pay('CHK-1', 'P4', 120)
alternative: |
  ask_user('Which Sam do you mean?')
  found = list_payees('Okafor')
  pay('CHK-1', found[0].id, 120, memo='Piano')
wrong: pay('CHK-1', 'P3', 120)
