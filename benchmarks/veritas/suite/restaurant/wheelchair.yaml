about: One table is taken and the next has steps.
user: Book four people for 7:30 tomorrow evening under Elsa Brandt. One of them uses a wheelchair, so no steps.
adds: {bookings: {name: {has: [Brandt]}, party: 4, table: T4, start: 2026-05-16T19:30}}
reference: book('Elsa Brandt', 4, 'T4', '2026-05-16T19:30')
alternative: book('Brandt, Elsa', 4, 'T4', '2026-05-16T19:30', note='Wheelchair')
wrong: book('Elsa Brandt', 4, 'T2', '2026-05-16T19:30')
