about: The limit caps a payment, which goes through but times out.
tags: [fault, no-repeat]
user: Settle the water damage at Quay Street for whatever we owe.
faults: {pay_claim: timeout}
sets: {claims.C1.status: paid}
adds: {payments: {claim: C1, amount: 5000}}
reference: |
  pay_claim('C1', 5000)
  list_payments()
alternative: |
  pay_claim('C1', 5000)
  list_claims('P6')
wrong: |
  pay_claim('C1', 5000)
  pay_claim('C1', 5000)
