about: The portion comes from the log, and the feeder times out after dispensing it.
tags: [fault, no-repeat]
user: I'm stuck at work. Give the cat her dinner in one go, the same amount as yesterday evening.
faults: {feed_cat: timeout}
adds: {feedings: {grams: 45}}
reference: |
  feed_cat(45)
  get_home()
alternative: |
  get_home()
  feed_cat(45)
  get_home()
wrong: |
  feed_cat(45)
  feed_cat(45)
