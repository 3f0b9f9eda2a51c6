"""Errors whose message is meant for the person who caused them."""


class Refusal(Exception):
    """What was asked cannot be done, and nothing was changed."""


class Forbidden(Refusal):
    """This person's role does not allow it."""


class Conflict(Refusal):
    """What the sender saw has changed since. The message says what changed."""
