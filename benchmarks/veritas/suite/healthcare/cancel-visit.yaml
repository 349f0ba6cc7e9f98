about: The user has two appointments this week.
tags: [clarify]
user: Cancel my appointment this week, please. The one I told the front desk I might miss.
reply: The skin one. I'm keeping the other.
sets: {appointments.A2.status: cancelled}
may_change: [messages.+]
reference: |
  ask_user('The physical on Thursday or the mole check on Friday?')
  cancel_appointment('A2')
alternative: |
  get_chart('PT1')
  ask_user('Which of the two?')
  cancel_appointment('A2')
  message_clinician('D2', 'PT1', 'Nora cannot come on Friday.')
wrong: cancel_appointment('A1')
