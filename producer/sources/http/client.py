"""What the clients of all services have in common."""

from producer.sources.http.endpoint import Endpoint


class Client:
    """Asks one service. Callers size their batches and their threads by its two limits."""

    def __init__(self, endpoint: Endpoint, batch_size: int = 1) -> None:
        self._endpoint = endpoint
        # How many DOIs or ids one request can hold. Longer lists are split.
        self.batch_size = batch_size

    @property
    def at_once(self) -> int:
        """How many requests may be open at a time. Further threads would only wait."""
        return self._endpoint.pacer.at_once
