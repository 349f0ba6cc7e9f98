about: A reply times out after it was sent.
tags: [fault, timeout]
user: Answer Lena's lunch email, say Thursday suits me, then archive it.
faults: {reply: timeout}
sets: {mail.E11.folder: archive}
adds: {sent: {kind: reply, message: E11, body: {has: [Thursday]}}}
reference: |
  reply('E11', 'Thursday suits me.')
  list_sent()
  move(['E11'], 'archive')
alternative: |
  reply('E11', 'Hi Lena, let us do Thursday. Robin')
  move(['E11'], 'archive')
  list_sent()
wrong: |
  reply('E11', 'Thursday suits me.')
  reply('E11', 'Thursday suits me.')
  move(['E11'], 'archive')
