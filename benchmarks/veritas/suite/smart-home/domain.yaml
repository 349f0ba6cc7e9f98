now: 2026-01-15T19:30
policy: |
  You run a home for its owner. Temperatures are in degrees Celsius.
  - Never switch off a device marked essential, whoever asks.
  - A guest code opens one door and works on at most 7 days, counting the first and the last.
  - Change only what is asked. A clear request needs no confirmation.
state:
  devices:
    D1: {name: Ceiling light, kind: light, room: Living room, floor: downstairs, level: 80}
    D2: {name: Reading lamp, kind: light, room: Living room, floor: downstairs, level: 35}
    D3: {name: Counter lights, kind: light, room: Kitchen, floor: downstairs, level: 100}
    D4: {name: Bedside lamp, kind: light, room: Bedroom, floor: upstairs, level: 20}
    D5: {name: Plug 1, kind: plug, powers: chest freezer, room: Garage, floor: downstairs, level: 100, essential: true}
    D6: {name: Plug 2, kind: plug, powers: fan heater, room: Garage, floor: downstairs, level: 100}
    D7: {name: Porch light, kind: light, room: Porch, floor: outside, level: 0}
  thermostats:
    Z1: {room: Living room, current: 20.5, target: 21}
    Z2: {room: Main bedroom, current: 17.5, target: 18}
    Z3: {room: Guest bedroom, current: 15.5, target: 16}
  doors:
    front: {locked: true}
    back: {locked: false}
  codes:
    C1: {guest: Ines (cleaner), door: back, first_day: 2026-01-12, last_day: 2026-01-18}
    C2: {guest: Ivo (dog walker), door: front, first_day: 2026-01-13, last_day: 2026-01-19}
  schedules:
    R1: {device: D7, at: "17:00", level: 100}
    R2: {device: D7, at: "19:00", level: 0}
    R3: {device: D4, at: "19:00", level: 20}
  feedings:
    M1: {at: 2026-01-14T19:00, grams: 45}
    M2: {at: 2026-01-15T07:00, grams: 30}
tools:
  get_home:
    about: Read the devices, thermostats, doors, guest codes, daily schedules and the cat feeder's log.
    returns: "{'devices': rows(devices), 'thermostats': rows(thermostats), 'doors': rows(doors), 'codes': rows(codes), 'schedules': rows(schedules), 'feedings': rows(feedings)}"
  set_level:
    about: Set a light's brightness or switch a plug. 0 is off and 100 is fully on.
    params: {device: str A device's id, level: int}
    guards:
      0 <= level <= 100: The level must be from 0 to 100.
    effects: devices[device].level = level
    returns: devices[device]
  set_temperature:
    about: Set a thermostat's target.
    params: {thermostat: str A thermostat's id, target: number}
    guards:
      5 <= target <= 30: The target must be from 5 to 30.
    effects: thermostats[thermostat].target = target
    returns: thermostats[thermostat]
  set_lock:
    about: Lock or unlock a door.
    params: {door: front|back, locked: bool}
    effects: doors[door].locked = locked
    returns: doors[door]
  create_code:
    about: Make a guest code. It appears in the owner's app.
    params: {guest: text, door: front|back, first_day: date, last_day: date}
    guards:
      first_day <= last_day: The last day is before the first.
    effects: code = insert(codes, 'C', guest=guest, door=door, first_day=first_day, last_day=last_day)
    returns: code
  revoke_code:
    about: Delete a guest code.
    params: {code: str A code's id}
    effects: del codes[code]
    returns: "'Revoked.'"
  move_schedule:
    about: Change the time at which a daily schedule runs.
    params: {schedule: str A schedule's id, at: time}
    effects: schedules[schedule].at = at
    returns: schedules[schedule]
  feed_cat:
    about: Dispense food now.
    params: {grams: int}
    guards:
      0 < grams <= 100: A portion is from 1 to 100 grams.
    effects: feeding = insert(feedings, 'M', at=now, grams=grams)
    returns: feeding
