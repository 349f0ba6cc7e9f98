about: A place in a queue that changes between turns.
state: {sections.STAT210-A.enrolled: []}
turns:
  - user: Hana Sato wants Algorithms. If it's full, put her on the waiting list.
    sets: {sections.CS201-A.waiting: {in_order: [S5, S6, S7, S8]}}
    reference: join_waiting_list('S8', 'CS201-A')
    alternative: |
      enrol('S8', 'CS201-A')
      join_waiting_list('S8', 'CS201-A')
  - user: Idris has given up waiting for it. Take him off, then answer with the number of people still ahead of Hana on the list, eligible or not.
    sets: {sections.CS201-A.waiting: {in_order: [S5, S6, S8]}}
    answer: 2
    reference: |
      drop('S7', 'CS201-A')
      answer(2)
    wrong: |
      drop('S7', 'CS201-A')
      answer(3)
