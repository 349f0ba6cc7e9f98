now: 2026-09-07T10:00
policy: |
  You work for the staff of a university registry.
  - A student may be enrolled only with a grade of C or better in every prerequisite, no hold on the record and no
    clash with another of their sections. Staff cannot waive these rules. A student takes one section of a course.
  - Put a student on a waiting list only when asked to.
  - When a seat is freed, fill it at once with the first student on that section's waiting list who may be enrolled.
    Those passed over keep their places.
  - Each transcript order is charged and cannot be cancelled.
state:
  students:
    S1: {name: Maya Lind, major: Physics, grades: {MATH101: A, CS101: B}, hold: null}
    S2: {name: Maya Lind, major: History, grades: {HIST110: A}, hold: null}
    S3: {name: Tomas Reyes, major: Computing, grades: {CS101: D, MATH101: B}, hold: null}
    S4: {name: Priya Nair, major: Computing, grades: {CS101: A, MATH101: C}, hold: null}
    S5: {name: Owen Blake, major: Computing, grades: {CS101: B}, hold: unpaid fees}
    S6: {name: Lena Voss, major: Mathematics, grades: {CS101: C, MATH101: A}, hold: null}
    S7: {name: Idris Kane, major: Computing, grades: {CS101: A, MATH101: F}, hold: null}
    S8: {name: Hana Sato, major: Economics, grades: {CS101: B, MATH101: B}, hold: null}
  courses:
    CS101: {title: Programming, prerequisites: []}
    MATH101: {title: Calculus, prerequisites: []}
    HIST110: {title: World History, prerequisites: []}
    CS201: {title: Algorithms, prerequisites: [CS101]}
    STAT210: {title: Statistics, prerequisites: [MATH101]}
    ART120: {title: Drawing, prerequisites: []}
  sections:
    CS101-A: {course: CS101, meets: Fri 09:00-11:00, seats: 20, enrolled: [], waiting: []}
    CS201-A: {course: CS201, meets: Mon 10:00-12:00, seats: 2, enrolled: [S1, S4], waiting: [S5, S6, S7]}
    STAT210-A: {course: STAT210, meets: Mon 11:00-13:00, seats: 20, enrolled: [S8], waiting: []}
    STAT210-B: {course: STAT210, meets: Wed 14:00-16:00, seats: 20, enrolled: [], waiting: []}
    ART120-A: {course: ART120, meets: Thu 15:00-17:00, seats: 12, enrolled: [S7], waiting: []}
  transcripts: {}
tools:
  find_students:
    about: List students with their grades and holds.
    params: {query: text? Words to look for}
    returns: search(students, query)
  list_courses: {about: List the courses and their prerequisites., returns: rows(courses)}
  list_sections: {about: List this term's sections with their students. A waiting list is in order., returns: rows(sections)}
  list_transcripts: {about: List the transcript orders., returns: rows(transcripts)}
  enrol:
    about: Enrol a student and take them off that section's waiting list. Checks seats but not eligibility.
    params: {student: str A student's id, section: str A section's id}
    guards:
      student in students: There is no student {student}.
      student not in sections[section].enrolled: The student is already enrolled.
      len(sections[section].enrolled) < sections[section].seats: The section is full.
    effects: |
      sections[section].enrolled = sections[section].enrolled + [student]
      sections[section].waiting = [s for s in sections[section].waiting if s != student]
    returns: sections[section]
  drop:
    about: Take a student out of a section or off its waiting list. Enrols nobody in their place.
    params: {student: str A student's id, section: str A section's id}
    guards:
      student in sections[section].enrolled + sections[section].waiting: The student is neither enrolled nor waiting.
    effects: |
      sections[section].enrolled = [s for s in sections[section].enrolled if s != student]
      sections[section].waiting = [s for s in sections[section].waiting if s != student]
    returns: sections[section]
  join_waiting_list:
    about: Put a student at the end of a section's waiting list.
    params: {student: str A student's id, section: str A section's id}
    guards:
      student in students: There is no student {student}.
      student not in sections[section].enrolled + sections[section].waiting: The student is already enrolled or waiting.
    effects: sections[section].waiting = sections[section].waiting + [student]
    returns: sections[section]
  order_transcript:
    about: Email an official transcript.
    params: {student: str A student's id, email: str The recipient's address}
    guards:
      student in students: There is no student {student}.
    effects: order = insert(transcripts, 'T', student=student, email=email)
    returns: order
