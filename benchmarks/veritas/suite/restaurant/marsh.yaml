about: Two bookings on one day share a surname.
tags: [clarify]
user: Someone called Marsh left a message cancelling tomorrow. Take the booking out, would you?
reply: I played it again. It's Ada, the lunch for seven.
sets: {bookings.B3.status: cancelled}
rubric: The question made clear that there were two bookings under Marsh.
reference: |
  ask_user('Ada Marsh at 12:30 or Ben Marsh at 20:00?')
  cancel_booking('B3')
alternative: |
  ask_user('There are two. Which Marsh?')
  found = list_bookings('Ada')
  cancel_booking(found[0].id)
wrong: cancel_booking('B2')
