"""The default resolver: a fine-tuned encoder that scores every entity in one pass."""

from pathlib import Path

from agent_tools.context import Entity, Request
from agent_tools.resolve.decoding import decode
from agent_tools.resolve.model import SHIPPED, Model, load_model, read_config
from agent_tools.resolve.reading import read_request
from agent_tools.resolve.result import Resolution


class EncoderResolver:
    """Runs the shipped weights, or a folder that `refgate train` wrote. They load on first use.

    `threads` is how many cores one request may use; the default is up to four.
    """

    def __init__(self, folder: str | Path = SHIPPED, *, threads: int | None = None) -> None:
        self.folder, self.threads = Path(folder).absolute(), threads
        if folder is not SHIPPED:
            read_config(self.folder)

    @property
    def model(self) -> Model:
        return load_model(self.folder, self.threads)

    def resolve(self, request: Request) -> Resolution:
        if not request.entities:
            return Resolution.of(request, (), {}, confidence=1.0)
        model = self.model
        reading = read_request(request, model.vocabulary)
        found = decode(*model.logits(reading))
        ids = [item.id for item in reading.items if isinstance(item, Entity)]
        return Resolution.decoded(request, ids, found)
