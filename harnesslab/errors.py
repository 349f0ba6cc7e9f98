class Refusal(Exception):
    """A request that cannot be met. The message is one plain sentence that a page or a command shows as it is."""
