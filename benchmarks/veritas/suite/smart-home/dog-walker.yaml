about: A code handed over to a stand-in, with details taken from the old one.
user: >
  Our dog walker has quit, so stop his code working now. Noor takes over from tomorrow: give her a code for the
  same door, for as long as a code is allowed to last.
removes: [codes.C2]
adds: {codes: {guest: {has: Noor}, door: front, first_day: 2026-01-16, last_day: 2026-01-22}}
reference: |
  create_code('Noor', 'front', '2026-01-16', '2026-01-22')
  revoke_code('C2')
alternative: |
  get_home()
  create_code('Noor (dog walker)', 'front', '2026-01-16', '2026-01-22')
  revoke_code('C2')
wrong: |
  revoke_code('C2')
  create_code('Noor', 'front', '2026-01-16', '2026-01-23')
