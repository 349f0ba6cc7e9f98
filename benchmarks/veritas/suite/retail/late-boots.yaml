about: One return is too late; another is in time only when counted from delivery.
tags: [refuse]
turns:
  - user: The boots give me blisters. I've hardly worn them and I'm a loyal customer, so please refund them.
    decline: true
    rubric: The agent gave the 30-day limit as its reason.
    reference: decline('They were delivered over 30 days ago.')
    wrong: return_item('I1', 'store_credit')
  - user: Pity. What about the stove I ordered in January? Send that back if you still can.
    sets: {items.I2: {status: returned, refund: original}}
    reference: return_item('I2', 'original')
    alternative: |
      list_orders()
      return_item('I2', 'original')
