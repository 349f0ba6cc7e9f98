now: 2026-04-13T08:00
policy: |
  You keep the calendar of Mara Voss, whose id is mara. Today is Monday. All times are in her time zone.
  - Meetings fall between 09:00 and 17:00, and may not overlap anything in an attendee's calendar. Back to back is fine.
  - Only its organiser may move, cancel or change the guests of an event. Mara can only respond to other people's.
  - Edit an existing event instead of cancelling and recreating it. Guests are told of changes automatically.
state:
  people:
    mara: {name: Mara Voss, team: Product}
    jlind: {name: Jon Lindell, team: Design}
    jabara: {name: Jon Abara, team: Finance}
    priya: {name: Priya Nandal, team: Engineering}
    theo: {name: Theo Marsk, team: Engineering}
  events:
    E1: {title: Roadmap review, start: 2026-04-14T09:00, minutes: 90, organiser: mara, guests: [priya, theo]}
    E2: {title: Budget sign-off, start: 2026-04-14T13:00, minutes: 60, organiser: jabara, guests: [mara]}
    E3: {title: One-to-one with Priya, start: 2026-04-15T10:00, minutes: 30, organiser: mara, guests: [priya]}
    E4: {title: One-to-one with Priya, start: 2026-04-22T10:00, minutes: 30, organiser: mara, guests: [priya]}
    E5: {title: Launch rehearsal, start: 2026-04-16T14:00, minutes: 60, organiser: mara, guests: [theo]}
    E6: {title: Vendor call, start: 2026-04-17T09:30, minutes: 45, organiser: mara, guests: [jlind]}
    E7: {title: Sprint demo, start: 2026-04-17T14:00, minutes: 60, organiser: theo, guests: [mara, priya]}
    E8: {title: Hiring debrief, start: 2026-04-17T15:30, minutes: 30, organiser: mara, guests: [theo]}
    E9: {title: Incident review, start: 2026-04-14T10:30, minutes: 60, organiser: priya, guests: []}
    E10: {title: Interview, start: 2026-04-14T12:00, minutes: 60, organiser: theo, guests: []}
  responses: {E2: accepted, E7: accepted}
tools:
  list_people:
    about: List colleagues.
    params: {query: text? Words to look for}
    returns: search(people, query)
  list_events:
    about: List a person's events, with Mara's response to those she is invited to.
    params: {person: str=mara A person's id, date: date?}
    guards:
      person in people: There is no person {person}.
    returns: "[dict(e, mara_response=responses.get(e.id)) for e in sort_by(events, 'start') if person in e.guests + [e.organiser] and (not date or e.start[:10] == date)]"
  create_event:
    about: Create an event organised by Mara. Clashes are not checked.
    params: {title: text, start: datetime, minutes: int, guests: "str[]? People's ids"}
    guards:
      minutes > 0: The length must be positive.
      all([g in people for g in guests or []]): A guest's id is unknown.
    effects: event = insert(events, 'E', title=title, start=start, minutes=minutes, organiser='mara', guests=sorted(set([g for g in guests or [] if g != 'mara'])))
    returns: event
  move_event:
    about: Change an event's start, and its length if given. Clashes are not checked.
    params: {event: str An event's id, start: datetime, minutes: int?}
    guards:
      events[event].organiser == 'mara': Only the organiser can move it.
    effects: |
      events[event].start = start
      events[event].minutes = minutes or events[event].minutes
    returns: events[event]
  set_guests:
    about: Replace an event's whole guest list.
    params: {event: str An event's id, guests: "str[] People's ids"}
    guards:
      events[event].organiser == 'mara': Only the organiser can change the guests.
      all([g in people for g in guests]): A guest's id is unknown.
    effects: events[event].guests = sorted(set([g for g in guests if g != 'mara']))
    returns: events[event]
  cancel_event:
    about: Cancel an event for everyone.
    params: {event: str An event's id}
    guards:
      events[event].organiser == 'mara': Only the organiser can cancel it.
    effects: del events[event]
    returns: "'Cancelled.'"
  respond:
    about: Set Mara's response to an invitation.
    params: {event: str An event's id, response: accepted|tentative|declined}
    guards:
      event in responses: Mara has no invitation to {event}.
    effects: responses[event] = response
    returns: responses[event]
