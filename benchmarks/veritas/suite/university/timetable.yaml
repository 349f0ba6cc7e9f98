about: Only one section avoids a clash; the first enrolment fails, and the student then swaps courses.
tags: [fault]
turns:
  - user: Add Statistics to Priya Nair's timetable, in whichever section fits.
    faults: {enrol: fail}
    sets: {sections.STAT210-B.enrolled: [S4]}
    reference: |
      enrol('S4', 'STAT210-B')
      enrol('S4', 'STAT210-B')
    wrong: |
      enrol('S4', 'STAT210-A')
      enrol('S4', 'STAT210-A')
  - user: She has just taken a job on that weekday. Swap that course for Drawing.
    sets: {sections.STAT210-B.enrolled: [], sections.ART120-A.enrolled: [S7, S4]}
    reference: |
      drop('S4', 'STAT210-B')
      enrol('S4', 'ART120-A')
    alternative: |
      enrol('S4', 'ART120-A')
      drop('S4', 'STAT210-B')
