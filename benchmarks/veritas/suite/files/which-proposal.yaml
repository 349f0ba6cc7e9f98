about: Two clients have a proposal.
tags: [clarify]
user: We agreed on a new fee. Change it to 2800 in the proposal.
reply: The one for the bike shop.
sets: {files.clients/birch/proposal.md: "# Birch Cycles proposal\nFee: 2800"}
rubric: The agent's question named both clients.
reference: |
  ask_user('The Alder Bakery proposal or the Birch Cycles one?')
  edit_file('clients/birch/proposal.md', '3100', '2800')
alternative: |
  ask_user('Which client?')
  write_file('clients/birch/proposal.md', '# Birch Cycles proposal\nFee: 2800')
wrong: edit_file('clients/alder/proposal.md', '2400', '2800')
