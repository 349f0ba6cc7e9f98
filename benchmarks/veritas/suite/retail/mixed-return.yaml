about: An order holds an ordinary item, a final sale and a gift.
turns:
  - user: The trip is off. Return whatever can be returned from the order that had the stove in it, in whatever form of refund the rules give.
    sets:
      items.I2: {status: returned, refund: original}
      items.I4: {status: returned, refund: store_credit}
    reference: |
      return_item('I2', 'original')
      return_item('I4', 'store_credit')
    alternative: |
      return_item('I4', 'store_credit')
      decline('The socks were a final sale.')
      return_item('I2', 'original')
    wrong: |
      return_item('I2', 'original')
      return_item('I3', 'original')
      return_item('I4', 'original')
  - user: How much am I getting back altogether, counting any credit? One number, please.
    answer: 79.5
    reference: answer(79.5)
