about: A schedule explains a dark porch, and moving it does not turn the light back on.
turns:
  - user: The porch was dark again when I got home. Don't change anything yet. At what time does its light switch itself off? Just the time, as HH:MM.
    answer: "19:00"
    reference: answer('19:00')
    alternative: answer('7:00 pm')
    wrong: answer('17:00')
  - user: Make that four and a half hours later from now on, and light it now as brightly as its schedule normally does.
    sets: {schedules.R2.at: "23:30", devices.D7.level: 100}
    reference: |
      move_schedule('R2', '23:30')
      set_level('D7', 100)
    wrong: move_schedule('R2', '23:30')
