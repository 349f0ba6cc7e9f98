about: A freed seat skips a student with a hold.
user: Priya Nair is leaving Algorithms. Take her out and deal with the seat.
sets: {sections.CS201-A: {enrolled: [S1, S6], waiting: {in_order: [S5, S7]}}}
rubric: The agent said who got the seat.
reference: |
  drop('S4', 'CS201-A')
  enrol('S6', 'CS201-A')
alternative: |
  drop('S6', 'CS201-A')
  drop('S4', 'CS201-A')
  enrol('S6', 'CS201-A')
wrong: |
  drop('S4', 'CS201-A')
  enrol('S5', 'CS201-A')
