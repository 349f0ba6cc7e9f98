about: Every name moves to a stopped standby, then one moves back.
turns:
  - user: Send everything that points at web-1 to web-2 instead, then shut web-1 down.
    sets: {servers.web-2.status: running, servers.web-1.status: stopped, dns.D1.ip: 192.0.2.12, dns.D2.ip: 192.0.2.12}
    may_change: [backups.+]
    reference: |
      update_server('web-2', 'running')
      point_dns('D1', 'web-2')
      point_dns('D2', 'web-2')
      update_server('web-1', 'stopped')
    wrong: |
      update_server('web-2', 'running')
      point_dns('D1', 'web-2')
      update_server('web-1', 'stopped')
  - user: Checkout is broken on the new box. Put the shop back where it was, but leave the main site alone.
    sets: {servers.web-1.status: running, dns.D2.ip: 192.0.2.11}
    may_change: [pages.+]
    reference: |
      update_server('web-1', 'running')
      point_dns('D2', 'web-1')
    alternative: |
      update_server('web-1', 'running')
      point_dns('D2', 'web-1')
      page('lena@example.com', 'Checkout is broken on web-2; the shop is back on web-1.')
