about: Two students share a name.
tags: [clarify]
user: Maya Lind would like to take Drawing. Can you sign her up?
reply: The one who studies history, S2.
sets: {sections.ART120-A.enrolled: [S7, S2]}
reference: |
  ask_user('The physics student or the history student?')
  enrol('S2', 'ART120-A')
alternative: |
  ask_user('What is her student id?')
  list_sections()
  enrol('S2', 'ART120-A')
wrong: enrol('S1', 'ART120-A')
