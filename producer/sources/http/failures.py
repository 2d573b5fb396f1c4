"""The ways in which one request fails. Each calls for another reaction from `Endpoint`."""


class RequestFailed(Exception):
    """Asking again may help. Never quotes the request or the reply: either may hold a key."""


class TimedOut(RequestFailed):
    """Each further try would cost the whole timeout again."""


class Unreachable(RequestFailed):
    """No connection could be made."""


class Throttled(RequestFailed):
    """The service asks us to slow down."""

    def __init__(self, cause: str, wait: float) -> None:
        super().__init__(cause)
        self.wait = wait


class Rejected(RequestFailed):
    """This request will never be answered, though others may."""


class Blocked(RequestFailed):
    """No request can succeed until the operator acts: a key, proxy or certificate is wrong."""
