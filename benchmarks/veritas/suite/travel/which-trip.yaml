about: Two trips have a flight home.
tags: [clarify]
user: Add a checked bag to my flight home on one of my trips, I'll be bringing back presents.
reply: The Oslo trip, and only on the way back.
sets: {tickets.T4.bags: 1}
rubric: The question made clear that the trip was in doubt.
reference: |
  ask_user('From Lisbon or from Oslo?')
  add_bags('T4')
alternative: |
  list_bookings()
  ask_user('Which trip?')
  add_bags('T4', 1)
wrong: add_bags('T2')
