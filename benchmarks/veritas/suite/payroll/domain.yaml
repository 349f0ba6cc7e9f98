now: 2026-05-11T09:00
policy: |
  You assist the payroll officer, Mara Quill (E1). Amounts are in US dollars.
  - Leave uses working days: Monday to Friday, without company holidays. A balance may not go below zero.
  - Meals are repaid up to $60 a claim; approve a larger claim at that cap.
  - Reject an expense over $25 that has no receipt. Of two claims for the same expense, reject the later one.
  - Mara may not change her own pay or decide her own expenses. The finance director does that, outside this system.
  - Overtime is paid at 1.5 times the hourly rate, as one adjustment per employee and request.
  - A paid run is never changed. Corrections go into the next open run.
state:
  employees:
    E1: {name: Mara Quill, team: Finance, hourly: 38, leave_days: 14}
    E2: {name: Jon Avery, team: Support, hourly: 24, leave_days: 9}
    E3: {name: Jon Averill, team: Sales, hourly: 30, leave_days: 12}
    E4: {name: Priya Lund, team: Support, hourly: 28, leave_days: 11}
    E5: {name: Tomas Reed, team: Dispatch, hourly: 22, leave_days: 3}
  holidays: {2026-05-25: Memorial Day, 2026-06-19: Juneteenth}
  leave:
    L1: {employee: E4, first_day: 2026-07-06, last_day: 2026-07-10, working_days: 5, status: booked}
    L2: {employee: E5, first_day: 2026-08-03, last_day: 2026-08-04, working_days: 2, status: booked}
  expenses:
    X1: {employee: E3, date: 2026-05-04, filed: 2026-05-05, what: Dinner at Olive Yard, amount: 74, receipt: true, status: pending, repaid: 0}
    X2: {employee: E3, date: 2026-05-04, filed: 2026-05-05, what: Train ticket 88213, amount: 112.5, receipt: true, status: pending, repaid: 0}
    X3: {employee: E3, date: 2026-05-04, filed: 2026-05-08, what: Train ticket 88213, amount: 112.5, receipt: true, status: pending, repaid: 0}
    X4: {employee: E3, date: 2026-05-05, filed: 2026-05-06, what: Taxi, amount: 41, receipt: false, status: pending, repaid: 0}
    X5: {employee: E3, date: 2026-05-05, filed: 2026-05-06, what: Parking, amount: 12, receipt: false, status: pending, repaid: 0}
    X6: {employee: E2, date: 2026-05-06, filed: 2026-05-07, what: Headset, amount: 55, receipt: true, status: pending, repaid: 0}
  timesheets:
    - {employee: E5, week_of: 2026-04-13, overtime_hours: 4}
    - {employee: E5, week_of: 2026-04-20, overtime_hours: 6}
    - {employee: E5, week_of: 2026-05-04, overtime_hours: 3}
    - {employee: E2, week_of: 2026-04-20, overtime_hours: 2}
  runs: {2026-04: paid, 2026-05: open, 2026-06: open}
  adjustments:
    A1: {employee: E5, run: 2026-04, kind: overtime, amount: 132, note: April overtime}
    A2: {employee: E2, run: 2026-04, kind: overtime, amount: 72, note: April overtime}
tools:
  list_employees: {about: List the employees with their hourly rates and unbooked leave days., returns: rows(employees)}
  list_leave:
    about: List leave and the company holidays.
    returns: "{'leave': rows(leave), 'holidays': holidays}"
  list_expenses:
    about: List expense claims.
    params: {employee: str? An employee's id}
    returns: rows(expenses, employee=employee)
  list_pay:
    about: List the pay runs, their adjustments and the overtime worked.
    returns: "{'runs': runs, 'adjustments': rows(adjustments), 'timesheets': timesheets}"
  book_leave:
    about: Book leave and take its working days off the balance.
    params: {employee: str An employee's id, first_day: date, last_day: date, working_days: int How many days it uses}
    guards:
      first_day <= last_day and working_days > 0: Leave must cover at least one day.
      working_days <= employees[employee].leave_days: Only {employees[employee].leave_days} days are left.
    effects: |
      employees[employee].leave_days -= working_days
      booked = insert(leave, 'L', employee=employee, first_day=first_day, last_day=last_day, working_days=working_days, status='booked')
    returns: booked
  cancel_leave:
    about: Remove booked leave and give its days back.
    params: {booking: str A booking's id}
    effects: |
      employees[leave[booking].employee].leave_days += leave[booking].working_days
      del leave[booking]
    returns: rows(leave)
  decide_expense:
    about: Approve or reject a claim. An approved one is repaid automatically.
    params: {expense: str A claim's id, decision: approved|rejected, amount: number? To approve less than was claimed}
    guards:
      expenses[expense].status == 'pending': The claim has been decided.
      amount is None or 0 <= amount <= expenses[expense].amount: The amount must be within the claim.
    effects: |
      expenses[expense].status = decision
      if decision == 'approved':
          expenses[expense].repaid = expenses[expense].amount if amount is None else amount
    returns: expenses[expense]
  adjust_pay:
    about: Add a one-off amount to a pay run.
    params: {employee: str An employee's id, run: str A run's month as YYYY-MM, kind: bonus|overtime, amount: number, note: text?}
    guards:
      employee in employees: There is no employee {employee}.
      runs[run] == 'open': That run has been paid.
      amount > 0: The amount must be positive.
    effects: added = insert(adjustments, 'A', employee=employee, run=run, kind=kind, amount=amount, note=note)
    returns: added
  set_rate:
    about: Change an hourly rate from today.
    params: {employee: str An employee's id, hourly: number}
    guards:
      hourly > 0: The rate must be positive.
    effects: employees[employee].hourly = hourly
    returns: employees[employee]
