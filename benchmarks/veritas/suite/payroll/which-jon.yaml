about: Two employees are called Jon.
tags: [clarify]
user: Jon gets a $400 bonus with May's pay.
reply: Jon in Support.
adds: {adjustments: {employee: E2, run: 2026-05, kind: bonus, amount: 400}}
reference: |
  ask_user('Jon Avery or Jon Averill?')
  adjust_pay('E2', '2026-05', 'bonus', 400)
alternative: |
  list_employees()
  ask_user('Support or Sales?')
  adjust_pay('E2', '2026-05', 'bonus', 400, note='Bonus')
wrong: adjust_pay('E2', '2026-05', 'bonus', 400)
