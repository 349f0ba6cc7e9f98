"""Subcommands of `harnesslab cargo`: each module has HELP, `add_arguments(parser)` and `run(command, **options)`."""
