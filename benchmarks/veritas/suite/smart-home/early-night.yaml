about: Lights chosen by floor, a lock that fails once, then an earlier brightness restored.
tags: [fault]
turns:
  - user: I'm going up to bed. Turn off all the downstairs lights and make sure the doors are locked.
    faults: {set_lock: fail}
    sets: {devices.D1.level: 0, devices.D2.level: 0, devices.D3.level: 0, doors.back.locked: true}
    reference: |
      get_home()
      set_level('D1', 0)
      set_level('D2', 0)
      set_level('D3', 0)
      set_lock('back', True)
      set_lock('back', True)
    wrong: set_level('D1', 0)
  - user: Can't sleep. Put the reading lamp back the way it was.
    sets: {devices.D2.level: 35}
    reference: set_level('D2', 35)
    alternative: |
      get_home()
      set_level('D2', 35)
    wrong: set_level('D2', 100)
