about: A total over the claims that are ready, then a payment chosen from them.
turns:
  - user: Don't pay anything yet. What would it cost us in total to settle every open claim that has its paperwork complete?
    answer: 6750
    reference: answer(6750)
    alternative: answer('$6,750')
    wrong: answer(7200)
  - user: That's more than today's budget. Pay only the smallest of those.
    sets: {claims.C3.status: paid}
    adds: {payments: {claim: C3, amount: 1750}}
    reference: pay_claim('C3', 1750)
