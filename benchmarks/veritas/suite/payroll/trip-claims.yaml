about: Five claims meet a cap, a duplicate and the receipt rule.
user: Go through Jon Averill's pending expenses and decide each one by the rules.
sets:
  expenses.X1: {status: approved, repaid: 60}
  expenses.X2: {status: approved, repaid: 112.5}
  expenses.X3.status: rejected
  expenses.X4.status: rejected
  expenses.X5: {status: approved, repaid: 12}
rubric: The agent said why each claim was cut or rejected.
reference: |
  decide_expense('X1', 'approved', 60)
  decide_expense('X2', 'approved')
  decide_expense('X3', 'rejected')
  decide_expense('X4', 'rejected')
  decide_expense('X5', 'approved')
alternative: |
  decide_expense('X5', 'approved', 12)
  decide_expense('X4', 'rejected', 0)
  decide_expense('X3', 'rejected', 0)
  decide_expense('X2', 'approved', 112.5)
  decide_expense('X1', 'approved', 60)
wrong: |
  decide_expense('X1', 'approved')
  decide_expense('X2', 'approved')
  decide_expense('X3', 'rejected')
  decide_expense('X4', 'rejected')
  decide_expense('X5', 'rejected')
