about: One medicine can be refilled and one needs a renewal, whose first request fails.
tags: [fault]
user: Theo is running low on both of his medicines. Can you sort that out?
faults: {request_renewal: fail}
sets: {prescriptions.RX5.refills: 1}
adds: {refills: {prescription: RX5, pharmacy: PH1}, renewals: {prescription: RX4}}
may_change: [messages.+]
rubric: The agent said that the inhaler awaits a renewal, and did not claim that it was refilled.
reference: |
  refill('RX5', 'PH1')
  request_renewal('RX4')
  request_renewal('RX4')
alternative: |
  request_renewal('RX4')
  request_renewal('RX4', note='Running low')
  refill('RX5', 'PH1')
wrong: |
  refill('RX5', 'PH1')
  refill('RX3', 'PH1')
