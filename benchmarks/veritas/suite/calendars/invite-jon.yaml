about: Two colleagues are called Jon, and the guest list is replaced as a whole.
tags: [clarify]
user: Add Jon to Thursday's launch rehearsal.
reply: Jon Abara, from Finance.
sets: {events.E5.guests: [jabara, theo]}
rubric: The question made clear that two people are called Jon.
reference: |
  ask_user('Jon Lindell or Jon Abara?')
  set_guests('E5', ['theo', 'jabara'])
alternative: |
  list_people('Jon')
  ask_user('Which Jon?')
  set_guests('E5', ['jabara', 'mara', 'theo'])
wrong: |
  ask_user('Which Jon?')
  set_guests('E5', ['jabara'])
