about: A claim among near-identical names; filing fails once, and the amount is then corrected.
tags: [fault]
turns:
  - user: A pipe burst in Clara Wynn's kitchen yesterday. The floor will cost $2,400 and the cupboards $950. Open a claim.
    faults: {file_claim: fail}
    adds: {claims: {policy: P1, peril: water, date: 2026-06-09, amount: 3350, documents: [], status: open}}
    reference: |
      file_claim('P1', 'water', '2026-06-09', 3350)
      file_claim('P1', 'water', '2026-06-09', 3350)
    alternative: |
      file_claim('P1', 'water', '2026-06-09', 3350)
      file_claim('P1', 'water', '2026-06-09', 3350, note='Burst pipe')
  - user: She called back. The cupboards are $1,200, not what I told you. Fix the claim.
    sets: {claims.C9001.amount: 3600}
    reference: amend_claim('C9001', 3600)
    wrong: amend_claim('C9001', 1200)
