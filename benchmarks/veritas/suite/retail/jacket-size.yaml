about: The wanted size is sold out in that color, and two other colors are in stock.
tags: [clarify]
user: My rain jacket is too tight. Swap it for the next size up, and if there's any snag let me choose what to do.
reply: If there's no blue, I'll take the large in red.
sets: {items.I5: {status: exchanged, replacement: K4}}
rubric: The agent said that the blue jacket is out of stock in size L.
reference: |
  ask_user('Blue L is sold out. Green or red?')
  exchange_item('I5', 'K4')
alternative: |
  exchange_item('I5', 'K2')
  ask_user('Blue L is sold out. Would another color do?')
  exchange_item('I5', 'K4')
wrong: exchange_item('I5', 'K3')
