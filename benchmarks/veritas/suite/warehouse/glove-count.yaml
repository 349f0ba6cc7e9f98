about: A count in mixed units, with a first save that fails.
tags: [fault]
user: I counted the medium gloves. The pick bin has 37, and in bulk there are five full cases plus 12 loose. Update the system.
faults: {record_count: fail}
sets: {bins.A1.units: 37, bins.B1.units: 262}
reference: |
  record_count('A1', 37)
  record_count('A1', 37)
  record_count('B1', 262)
alternative: |
  record_count('B1', 262)
  record_count('A1', 37)
  record_count('B1', 262)
wrong: |
  record_count('A1', 37)
  record_count('B1', 262)
