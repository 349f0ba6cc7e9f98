about: Two colleagues are called Dana, and nothing shows which is meant.
tags: [clarify]
user: Forward the workshop agenda to Dana.
reply: Dana in Finance.
adds: {sent: {kind: forward, message: E4, to: dana.whitlock@acme.example.com}}
reference: |
  ask_user('Dana Whitlock or Dana Perrin?')
  forward('E4', 'dana.whitlock@acme.example.com')
alternative: |
  list_contacts()
  ask_user('Which Dana?')
  forward('E4', 'dana.whitlock@acme.example.com', note='Here is the agenda.')
wrong: forward('E4', 'dana.perrin@acme.example.com')
