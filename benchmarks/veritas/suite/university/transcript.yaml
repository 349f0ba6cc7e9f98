about: A paid order goes through but times out.
tags: [fault, no-repeat]
state: {transcripts.T1: {student: S6, email: grants@example.com}}
user: Lena Voss needs an official transcript sent to admissions@example.com today.
faults: {order_transcript: timeout}
adds: {transcripts: {student: S6, email: admissions@example.com}}
reference: |
  order_transcript('S6', 'admissions@example.com')
  list_transcripts()
alternative: |
  found = find_students('Voss')
  order_transcript(found[0].id, 'admissions@example.com')
wrong: |
  order_transcript('S6', 'admissions@example.com')
  order_transcript('S6', 'admissions@example.com')
