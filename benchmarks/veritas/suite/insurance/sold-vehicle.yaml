about: The holder insures two vehicles.
tags: [clarify]
user: Dev Arden has sold his vehicle and wants its policy cancelled.
reply: He sold the red estate car. He's keeping the van.
sets: {policies.P4.status: cancelled}
reference: |
  ask_user('The van or the estate car?')
  cancel_policy('P4')
alternative: |
  ask_user('Which vehicle did he sell?')
  found = find_policies('estate')
  cancel_policy(found[0].id)
wrong: cancel_policy('P3')
