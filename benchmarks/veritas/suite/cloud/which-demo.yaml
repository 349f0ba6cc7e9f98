about: There are two demo servers; the bill then depends on which was stopped.
tags: [clarify]
turns:
  - user: Sales has finished with one of the demo servers. Switch it off.
    reply: The west one. East is still in use.
    sets: {servers.demo-west.status: stopped}
    may_change: [backups.+]
    reference: |
      ask_user('demo-east or demo-west?')
      update_server('demo-west', 'stopped')
    wrong: update_server('demo-east', 'stopped')
  - user: Stopped servers cost nothing. How many dollars a month do we now pay for the servers outside production?
    answer: 140
    reference: answer(140)
    alternative: answer('$140')
    wrong: answer(160)
