about: The cheapest flight lands after midnight, and the purchase times out.
tags: [fault, no-repeat]
user: Book the cheapest flight from Dublin that gets me into Vienna on 26 May. Any fare will do.
faults: {book_flight: timeout}
adds: {tickets: {flight: F10, bags: 0}}
reference: |
  book_flight('F10')
  list_bookings()
alternative: |
  search_flights('Dublin', 'Vienna')
  book_flight('F10')
  list_bookings()
wrong: |
  book_flight('F10')
  book_flight('F10')
