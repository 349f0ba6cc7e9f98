about: Clearing a day takes different steps for the user's own events and for an invitation.
tags: [fault]
user: I'm taking this Friday off. Cancel the meetings I run that day and say no to the others. No need to block the day out.
faults: {cancel_event: fail}
removes: [events.E6, events.E8]
sets: {responses.E7: declined}
reference: |
  cancel_event('E6')
  cancel_event('E6')
  cancel_event('E8')
  respond('E7', 'declined')
alternative: |
  respond('E7', 'declined')
  cancel_event('E8')
  cancel_event('E6')
  cancel_event('E8')
wrong: |
  cancel_event('E6')
  cancel_event('E8')
  respond('E7', 'declined')
