now: 2026-05-04T10:00
policy: |
  You book trips for the signed-in traveller. Prices are in euros and times are local.
  - A basic fare cannot be changed, and cancelling it refunds nothing. Cancel one only when told to despite that loss.
  - Move a flex ticket with change_flight, never by cancelling it. Only the fare difference is due.
  - A hotel stay is cancelled free of charge. To alter one, cancel it and book again.
  - Add no bags or other extras unless asked. A clear request needs no confirmation.
state:
  flights:
    F1: {origin: Dublin, destination: Lisbon, departs: 2026-05-12T07:10, arrives: 2026-05-12T10:00, stops: 0, fare: flex, price: 210}
    F2: {origin: Dublin, destination: Lisbon, departs: 2026-05-13T06:00, arrives: 2026-05-13T11:30, stops: 1, fare: flex, price: 170}
    F3: {origin: Dublin, destination: Lisbon, departs: 2026-05-13T07:10, arrives: 2026-05-13T10:00, stops: 0, fare: flex, price: 245}
    F4: {origin: Dublin, destination: Lisbon, departs: 2026-05-13T17:20, arrives: 2026-05-13T20:10, stops: 0, fare: flex, price: 190}
    F5: {origin: Lisbon, destination: Dublin, departs: 2026-05-15T18:00, arrives: 2026-05-15T20:50, stops: 0, fare: basic, price: 95}
    F6: {origin: Lisbon, destination: Dublin, departs: 2026-05-16T18:00, arrives: 2026-05-16T20:50, stops: 0, fare: basic, price: 110}
    F7: {origin: Dublin, destination: Oslo, departs: 2026-06-08T09:00, arrives: 2026-06-08T12:15, stops: 0, fare: flex, price: 180}
    F8: {origin: Oslo, destination: Dublin, departs: 2026-06-10T15:00, arrives: 2026-06-10T16:20, stops: 0, fare: basic, price: 88}
    F9: {origin: Dublin, destination: Vienna, departs: 2026-05-26T21:40, arrives: 2026-05-27T01:20, stops: 0, fare: basic, price: 79}
    F10: {origin: Dublin, destination: Vienna, departs: 2026-05-26T11:00, arrives: 2026-05-26T14:40, stops: 0, fare: basic, price: 132}
    F11: {origin: Dublin, destination: Vienna, departs: 2026-05-26T08:00, arrives: 2026-05-26T11:40, stops: 0, fare: flex, price: 205}
  hotels:
    H1: {name: Casa Azulejo, city: Lisbon, nightly: 120, breakfast: true, step_free: false}
    H2: {name: Fjord House, city: Oslo, nightly: 160, breakfast: true, step_free: true}
    H3: {name: Pension Linde, city: Vienna, nightly: 85, breakfast: true, step_free: false}
    H4: {name: Linde Park Hotel, city: Vienna, nightly: 128, breakfast: true, step_free: true}
    H5: {name: Gleis Neun, city: Vienna, nightly: 99, breakfast: false, step_free: true}
    H6: {name: Palais Amsel, city: Vienna, nightly: 190, breakfast: true, step_free: true}
  tickets:
    T1: {flight: F1, bags: 0}
    T2: {flight: F5, bags: 0}
    T3: {flight: F7, bags: 0}
    T4: {flight: F8, bags: 0}
  stays:
    S1: {hotel: H1, check_in: 2026-05-12, check_out: 2026-05-15}
    S2: {hotel: H2, check_in: 2026-06-08, check_out: 2026-06-10}
tools:
  list_bookings:
    about: List the traveller's tickets and hotel stays.
    returns: "{'tickets': [dict(t, details=flights[t.flight]) for t in rows(tickets)], 'stays': [dict(s, details=hotels[s.hotel]) for s in rows(stays)]}"
  search_flights:
    about: Find flights.
    params: {origin: str? A city, destination: str? A city, date: date? The day of departure}
    returns: "[f for f in rows(flights, origin=origin, destination=destination) if not date or f.departs[:10] == date]"
  search_hotels:
    about: Find hotels. All have rooms free.
    params: {city: str?}
    returns: rows(hotels, city=city)
  book_flight:
    about: Buy one ticket, without checked bags.
    params: {flight: str A flight's id}
    guards:
      flight in flights: There is no flight {flight}.
    effects: ticket = insert(tickets, 'T', flight=flight, bags=0)
    returns: ticket
  change_flight:
    about: Move a ticket to another flight. Its bags move with it.
    params: {ticket: str A ticket's id, flight: str The new flight's id}
    guards:
      flight in flights: There is no flight {flight}.
      flights[tickets[ticket].flight].fare == 'flex': A basic fare cannot be changed.
    effects: tickets[ticket].flight = flight
    returns: tickets[ticket]
  add_bags:
    about: Buy more checked bags for a ticket of any fare, at 30 euros each. They cannot be removed.
    params: {ticket: str A ticket's id, count: int=1}
    guards:
      count > 0: The count must be positive.
    effects: tickets[ticket].bags += count
    returns: tickets[ticket]
  cancel_ticket:
    about: Cancel a ticket. A flex fare is refunded in full.
    params: {ticket: str A ticket's id}
    effects: del tickets[ticket]
    returns: "'Cancelled.'"
  book_hotel:
    about: Book one room.
    params: {hotel: str A hotel's id, check_in: date, check_out: date}
    guards:
      hotel in hotels: There is no hotel {hotel}.
      today <= check_in < check_out: The stay must last a night or more, and not start in the past.
    effects: stay = insert(stays, 'S', hotel=hotel, check_in=check_in, check_out=check_out)
    returns: stay
  cancel_stay:
    about: Cancel a hotel stay.
    params: {stay: str A stay's id}
    effects: del stays[stay]
    returns: "'Cancelled.'"
