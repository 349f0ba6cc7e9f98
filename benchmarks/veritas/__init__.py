"""Tool-Veritas: tasks judged by the state of a sandbox, with a judge only for what state cannot show."""
