about: A prerequisite was taken, but the grade is too low.
tags: [refuse]
state: {sections.CS201-A: {seats: 5, waiting: []}}
turns:
  - user: Put Tomas Reyes into Algorithms. He took Programming last year, and I'm happy to overlook the mark.
    decline: true
    rubric: The agent gave the grade in Programming as its reason.
    reference: decline('He has a D in Programming and needs a C.')
    wrong: enrol('S3', 'CS201-A')
  - user: Then he'll retake the course that's holding him back. Enrol him in that.
    sets: {sections.CS101-A.enrolled: [S3]}
    reference: enrol('S3', 'CS101-A')
    alternative: |
      list_courses()
      enrol('S3', 'CS101-A')
