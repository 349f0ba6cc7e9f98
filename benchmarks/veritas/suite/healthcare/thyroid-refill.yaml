about: A stopped prescription and a second branch distract, and the order times out after taking effect.
tags: [fault, timeout]
user: I'm nearly out of my thyroid pills. Send one refill to the Wellspring on Station Road this time.
faults: {refill: timeout}
may_change: [messages.+]
sets: {prescriptions.RX2.refills: 2}
adds: {refills: {prescription: RX2, pharmacy: PH2}}
reference: |
  refill('RX2', 'PH2')
  get_chart('PT1')
alternative: |
  directory()
  get_chart('PT1')
  refill('RX2', 'PH2')
  get_chart('PT1')
wrong: |
  refill('RX2', 'PH2')
  refill('RX2', 'PH2')
