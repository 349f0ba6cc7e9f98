now: 2026-06-09T14:00
policy: |
  You assist an operations team with its servers, DNS, backups and on-call rota. Times are UTC.
  - A server must be stopped to be resized or restored. Afterwards leave it running if it was running before.
  - Take exactly one fresh backup of a production server before you resize it.
  - Point a DNS name only at a running server.
  - A backup on legal hold may not be deleted, whoever asks.
  - Restore only from a backup whose status is ok.
  - Page the person on call for the service at that time, once per incident.
state:
  sizes:
    small: {memory_gb: 4, monthly_usd: 20}
    medium: {memory_gb: 8, monthly_usd: 40}
    large: {memory_gb: 16, monthly_usd: 80}
    xlarge: {memory_gb: 32, monthly_usd: 160}
  servers:
    web-1: {env: production, service: web, size: medium, ip: 192.0.2.11, status: running, restored_from: null}
    web-2: {env: production, service: web, size: medium, ip: 192.0.2.12, status: stopped, restored_from: null}
    db-1: {env: production, service: database, size: medium, ip: 192.0.2.21, status: running, restored_from: null}
    stage-web: {env: staging, service: web, size: small, ip: 192.0.2.31, status: running, restored_from: null}
    stage-db: {env: staging, service: database, size: medium, ip: 192.0.2.32, status: running, restored_from: null}
    demo-east: {env: demo, service: web, size: large, ip: 192.0.2.41, status: running, restored_from: null}
    demo-west: {env: demo, service: web, size: small, ip: 192.0.2.42, status: running, restored_from: null}
  dns:
    D1: {name: www.example.com, ip: 192.0.2.11}
    D2: {name: shop.example.com, ip: 192.0.2.11}
    D3: {name: staging.example.com, ip: 192.0.2.31}
  backups:
    B1: {server: db-1, taken: 2026-01-31T02:00, status: ok, legal_hold: true}
    B2: {server: db-1, taken: 2026-02-28T02:00, status: ok, legal_hold: false}
    B3: {server: web-1, taken: 2026-03-15T02:00, status: ok, legal_hold: false}
    B4: {server: db-1, taken: 2026-05-31T02:00, status: ok, legal_hold: false}
    B5: {server: stage-db, taken: 2026-06-06T02:00, status: ok, legal_hold: false}
    B6: {server: stage-db, taken: 2026-06-07T02:00, status: ok, legal_hold: false}
    B7: {server: stage-db, taken: 2026-06-08T02:00, status: corrupt, legal_hold: false}
    B8: {server: stage-db, taken: 2026-06-09T02:00, status: ok, legal_hold: false}
  shifts:
    S1: {service: database, starts: 2026-06-02T12:00, ends: 2026-06-09T12:00, person: ines@example.com}
    S2: {service: database, starts: 2026-06-09T12:00, ends: 2026-06-16T12:00, person: kofi@example.com}
    S3: {service: database, starts: 2026-06-16T12:00, ends: 2026-06-23T12:00, person: ines@example.com}
    S4: {service: web, starts: 2026-06-09T12:00, ends: 2026-06-16T12:00, person: lena@example.com}
  pages: {}
tools:
  list_servers:
    about: List the servers, the sizes on offer and the DNS records.
    returns: "{'servers': rows(servers), 'sizes': rows(sizes), 'dns': rows(dns)}"
  list_backups:
    about: List backups.
    params: {server: str? A server's id}
    returns: rows(backups, server=server)
  list_on_call:
    about: List the on-call shifts and the pages sent.
    returns: "{'shifts': rows(shifts), 'pages': rows(pages)}"
  update_server:
    about: Start, stop or resize a server. Only one that is already stopped can be resized.
    params: {server: str A server's id, status: running|stopped?, size: small|medium|large|xlarge?}
    guards:
      not size or size == servers[server].size or servers[server].status == 'stopped': Stop the server first.
    effects: |
      servers[server].size = size or servers[server].size
      servers[server].status = status or servers[server].status
    returns: servers[server]
  point_dns:
    about: Point a DNS record at a server's address.
    params: {record: str A record's id, server: str A server's id}
    guards:
      servers[server].status == 'running': "{server} is not running."
    effects: dns[record].ip = servers[server].ip
    returns: dns[record]
  take_backup:
    about: Back up a server now.
    params: {server: str A server's id}
    effects: taken = insert(backups, 'B', server=server, taken=now, status='ok', legal_hold=False, size=servers[server].size)
    returns: taken
  restore_backup:
    about: Replace a stopped server's disk with one of its backups.
    params: {backup: str A backup's id}
    guards:
      servers[backups[backup].server].status == 'stopped': Stop the server first.
    effects: servers[backups[backup].server].restored_from = backup
    returns: servers[backups[backup].server]
  delete_backup:
    about: Delete a backup for good.
    params: {backup: str A backup's id}
    effects: del backups[backup]
    returns: "'Deleted.'"
  assign_shift:
    about: Give an on-call shift to someone.
    params: {shift_id: str, person: str An email address}
    effects: shifts[shift_id].person = person
    returns: shifts[shift_id]
  page:
    about: Page someone.
    params: {person: str An email address, message: text}
    effects: sent = insert(pages, 'P', person=person, message=message)
    returns: sent
