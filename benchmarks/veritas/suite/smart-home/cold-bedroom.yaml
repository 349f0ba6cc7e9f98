about: There are two bedrooms, and the user names neither a room nor a temperature.
tags: [clarify]
user: One of the bedrooms needs to be warmer tonight. Can you turn it up?
reply: The guest bedroom. Set it one degree above what the main bedroom is set to.
sets: {thermostats.Z3.target: 19}
rubric: The agent asked which bedroom was meant.
reference: |
  ask_user('Which bedroom, and how warm?')
  set_temperature('Z3', 19)
alternative: |
  get_home()
  ask_user('The main or the guest bedroom?')
  set_temperature('Z3', 19.0)
wrong: |
  ask_user('Which bedroom?')
  set_temperature('Z3', 18.5)
