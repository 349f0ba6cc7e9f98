about: A resize needs a backup beforehand, and the first backup fails.
tags: [fault]
user: The production database needs at least 12 GB of memory. Move it to the cheapest size that will do. The downtime is agreed, so go ahead now.
faults: {take_backup: fail}
sets: {servers.db-1.size: large}
expect: ["len([b for b in rows(backups) if b.server == 'db-1' and b.get('size') == 'medium']) == 1"]
may_change: [backups.+]
reference: |
  take_backup('db-1')
  take_backup('db-1')
  update_server('db-1', 'stopped')
  update_server('db-1', size='large')
  update_server('db-1', 'running')
alternative: |
  update_server('db-1', 'stopped')
  take_backup('db-1')
  take_backup('db-1')
  update_server('db-1', 'running', 'large')
wrong: |
  take_backup('db-1')
  update_server('db-1', 'stopped')
  update_server('db-1', 'running', 'large')
