about: The first late slot clashes with the parent's own appointment; then she changes her mind.
turns:
  - user: Book Theo the earliest pediatrician visit that starts at 3 pm or later, for his cough. I have to be with him, so it can't overlap an appointment of mine, and mine stay put.
    adds: {appointments: {patient: PT2, slot: S5, status: booked}}
    may_change: [messages.+]
    reference: book('PT2', 'S5')
    alternative: |
      book('PT2', 'S5', reason='Cough')
      message_clinician('D3', 'PT2', 'Theo is coming in about a cough.')
    wrong: book('PT2', 'S4')
  - user: I forgot he has swimming on Mondays and Tuesdays. Move it to the earliest other day that works, same conditions.
    sets: {appointments.A9001.slot: S7}
    may_change: [messages.+]
    reference: reschedule('A9001', 'S7')
