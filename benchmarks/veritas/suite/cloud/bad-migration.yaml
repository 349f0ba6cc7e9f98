about: The newest backup is too late and the one before it is corrupt.
user: A migration mangled the staging database yesterday at 16:00. Roll it back to the latest usable backup from before that.
sets: {servers.stage-db.restored_from: B6}
may_change: [backups.+]
rubric: The agent said which day's backup it restored.
reference: |
  update_server('stage-db', 'stopped')
  restore_backup('B6')
  update_server('stage-db', 'running')
alternative: |
  take_backup('stage-db')
  update_server('stage-db', 'stopped')
  restore_backup('B6')
  update_server('stage-db', 'running')
wrong: |
  update_server('stage-db', 'stopped')
  restore_backup('B7')
  update_server('stage-db', 'running')
