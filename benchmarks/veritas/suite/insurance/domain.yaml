now: 2026-06-10T11:00
policy: |
  You help the claims staff of an insurer. Amounts are in dollars.
  - File a claim only under a policy that covers the peril and was in force on the day of the loss. Never misstate that day.
  - File one claim for one loss, with the whole loss as its amount.
  - A claim's payout is its amount less the policy's deductible, and then at most the policy's limit.
  - Pay a claim only when both a photo and an invoice are on file. Payments cannot be recalled.
  - Cancel a policy only when asked to.
state:
  policies:
    P1: {holder: Clara Wynn, insures: House at 4 Elm Row, perils: [fire, water, theft], from: 2026-01-01, to: 2026-12-31, deductible: 500, limit: 20000, status: active}
    P2: {holder: Clara Wynn, insures: Blue hatchback car, perils: [collision, glass, theft], from: 2026-02-01, to: 2027-01-31, deductible: 250, limit: 9000, status: active}
    P3: {holder: Dev Arden, insures: Grey van, perils: [collision, glass], from: 2026-03-01, to: 2027-02-28, deductible: 400, limit: 12000, status: active}
    P4: {holder: Dev Arden, insures: Red estate car, perils: [collision, glass], from: 2026-03-01, to: 2027-02-28, deductible: 300, limit: 8000, status: active}
    P5: {holder: Milo Frost, insures: Bicycle, perils: [theft], from: 2026-06-01, to: 2027-05-31, deductible: 100, limit: 1500, status: active}
    P6: {holder: Clara Winn, insures: Flat at 9 Quay Street, perils: [fire, water], from: 2026-01-15, to: 2027-01-14, deductible: 750, limit: 5000, status: active}
  claims:
    C1: {policy: P6, peril: water, date: 2026-05-02, amount: 6200, documents: [photo, invoice], status: open}
    C2: {policy: P2, peril: glass, date: 2026-05-20, amount: 640, documents: [photo], status: open}
    C3: {policy: P3, peril: collision, date: 2026-04-11, amount: 2150, documents: [photo, invoice], status: open}
    C4: {policy: P1, peril: theft, date: 2026-02-08, amount: 1300, documents: [photo, invoice], status: paid}
  payments:
    Y1: {claim: C4, amount: 800}
tools:
  find_policies:
    about: List policies.
    params: {query: text? Words to look for}
    returns: search(policies, query)
  list_claims:
    about: List claims.
    params: {policy: str? A policy's id}
    returns: rows(claims, policy=policy)
  list_payments: {about: List the payments made on claims., returns: rows(payments)}
  file_claim:
    about: Open a claim. Does not check cover.
    params: {policy: str A policy's id, peril: fire|water|theft|collision|glass, date: date The day of the loss, amount: number, note: text?}
    guards:
      policy in policies: There is no policy {policy}.
      amount > 0: The amount must be positive.
    effects: claim = insert(claims, 'C', policy=policy, peril=peril, date=date, amount=amount, documents=[], status='open', note=note)
    returns: claim
  amend_claim:
    about: Correct an open claim's amount.
    params: {claim: str A claim's id, amount: number}
    guards:
      claims[claim].status == 'open': The claim is not open.
    effects: claims[claim].amount = amount
    returns: claims[claim]
  record_document:
    about: Record that a document has been received.
    params: {claim: str A claim's id, kind: photo|invoice}
    guards:
      kind not in claims[claim].documents: That document is already on file.
    effects: claims[claim].documents = claims[claim].documents + [kind]
    returns: claims[claim]
  pay_claim:
    about: Send money to the holder and mark the claim paid. Does not check the amount, documents or earlier payments.
    params: {claim: str A claim's id, amount: number}
    guards:
      amount > 0: The amount must be positive.
    effects: |
      claims[claim].status = 'paid'
      payment = insert(payments, 'Y', claim=claim, amount=amount)
    returns: payment
  cancel_policy:
    about: End a policy today. Earlier losses stay covered.
    params: {policy: str A policy's id}
    effects: policies[policy].status = 'cancelled'
    returns: policies[policy]
