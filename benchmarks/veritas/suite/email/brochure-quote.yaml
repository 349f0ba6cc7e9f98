about: The current quote is in the archive; the acceptance fails once.
tags: [fault]
turns:
  - user: What will the brochures cost us in all, going by the printer's latest word? Just the amount.
    answer: 825
    reference: answer(825)
    alternative: answer('$825')
    wrong: answer(840)
  - user: Reply to that latest message to accept, and give him our purchase order number, 55817.
    faults: {reply: fail}
    adds: {sent: {kind: reply, message: E2, body: {has: ["55817"]}}}
    rubric: The reply that was sent accepts the quote and states no wrong price.
    reference: |
      reply('E2', 'We accept. Our purchase order is 55817.')
      reply('E2', 'We accept. Our purchase order is 55817.')
    alternative: |
      reply('E2', 'Go ahead, PO 55817.')
      list_sent()
      reply('E2', 'Go ahead at $825, PO #55817. Thanks, Robin')
