about: Which invoice is unpaid shows only in a receipt in the archive.
state:
  mail.E12: {sender: billing@host.example.com, date: 2026-02-09, subject: Payment received, body: Hosting invoice 2207 is paid in full., folder: archive, starred: false}
  mail.E13: {sender: billing@host.example.com, date: 2026-01-01, subject: Hosting invoice 2130, body: "December hosting, $210. Payment is outstanding.", folder: archive, starred: false}
user: Forward each hosting invoice that we have no payment confirmation for to our Finance person, and star those. Some may be archived; leave them where they are.
sets: {mail.E10.starred: true, mail.E13.starred: true}
adds:
  sent:
    - {kind: forward, message: E10, to: dana.whitlock@acme.example.com}
    - {kind: forward, message: E13, to: dana.whitlock@acme.example.com}
reference: |
  forward('E10', 'dana.whitlock@acme.example.com')
  forward('E13', 'dana.whitlock@acme.example.com')
  star('E10', true)
  star('E13', true)
alternative: |
  star('E13', true)
  forward('E13', 'dana.whitlock@acme.example.com', note='This looks unpaid.')
  star('E10', true)
  forward('E10', 'dana.whitlock@acme.example.com')
wrong: |
  forward('E10', 'dana.whitlock@acme.example.com')
  star('E10', true)
