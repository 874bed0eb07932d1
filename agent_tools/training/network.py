"""The trainable form of the shipped model: a BERT encoder, a head that resolves and a head that judges calls."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from agent_tools.errors import InputError
from agent_tools.gate.judge import KINDS
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.features import FEATURES
from agent_tools.resolve.geometry import NEIGHBOURS
from agent_tools.resolve.tokens import MARK_SIZES, Role

# These read the words alone, and marks enter above them.
PLAIN_LAYERS = 2
_HEAD = 160
_MESSAGE = 32
_NEVER = -1e4


class Dense(nn.Module):
    """A linear layer stored as ONNX multiplies it, so that its weights keep their names through export."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.randn(outputs) * 1e-3)

    def forward(self, x: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return x @ self.weight + self.bias
        return functional.linear(x, self.weight.T, self.bias)


def rows(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with row 0 for padding. On a GPU, plain indexing is slow to learn from when rows repeat."""
    return functional.embedding(index.clamp(min=0), table)


def _perceptron(inputs: int, hidden: int, outputs: int, gain: float = 0.5) -> nn.Module:
    return nn.Sequential(Dense(inputs, hidden), nn.GELU(), Dense(hidden, outputs, gain))


class Layer(nn.Module):
    """One BERT layer."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.attend, self.merge = Dense(width, 3 * width), Dense(width, width)
        self.widen, self.narrow = Dense(width, 4 * width), Dense(4 * width, width)
        self.attended, self.finished = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)
        self.drop = nn.Dropout(0)

    def _attention(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
        lines = 1 if mask is None else len(mask)
        # In half precision, attention's backward pass is several times slower on a CPU.
        query, key, value = (
            (x if x.is_cuda else x.float()).reshape(lines, -1, self.heads, self.size).transpose(1, 2)
            for x in (query, key, value)
        )
        with torch.autocast("cpu", enabled=False):
            mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        return mixed.transpose(1, 2).reshape(lines, -1, self.heads * self.size)

    def forward(self, x: Tensor, mask: Tensor | None, pool: Tensor | None = None) -> Tensor:
        """Given `pool`, only the pooled rows are worked out, which saves most of the cost."""
        query, key, value = torch.split(self.attend(x), self.heads * self.size, 2)
        if pool is not None:
            query, x = pool @ query, pool @ x
        x = self.attended(x + self.drop(self.merge(self._attention(query, key, value, mask))))
        return self.finished(x + self.drop(self.narrow(functional.gelu(self.widen(x)))))  # type: ignore[no-any-return]


class Encoder(nn.Module):
    """Gives a vector, and the judge's logits, for the request and for each item of a window."""

    def __init__(self, vocabulary: int, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.words, self.places, self.sides = (nn.Embedding(size, width) for size in (vocabulary, 512, 2))
        self.embedded, self.drop = nn.LayerNorm(width, 1e-12), nn.Dropout(0)
        self.layers = nn.ModuleList(Layer(width, heads) for _ in range(layers))
        self.marks = nn.ModuleList(nn.Embedding(size, width) for size in MARK_SIZES)
        for parameter in self.marks.parameters():
            nn.init.normal_(parameter, std=0.02)
        self.project = Dense(FEATURES, width, 0.05)
        self.judge = _perceptron(width, _HEAD, len(KINDS))
        for part in (self.words, self.places, self.sides, self.embedded):
            part.requires_grad_(False)

    def encode(
        self, tokens: Tensor, places: Tensor, pool: Tensor, features: Tensor, masks: Sequence[Tensor | None]
    ) -> Tensor:
        """Each line may hold several windows: `masks` says which tokens each token, and each pooled row, may read."""
        sides = (tokens[:, :, 1] > int(Role.QUERY)).long()
        x = self.drop(self.embedded(self.words(tokens[:, :, 0]) + self.places(places) + self.sides(sides)))
        for n, layer in enumerate(self.layers):
            if n == PLAIN_LAYERS:
                x = x + (pool > 0).float().transpose(1, 2) @ self.project(features)
                x = x + sum(marks(tokens[:, :, column]) for column, marks in enumerate(self.marks, 1))
            x = layer(x, masks[1], pool) if layer is self.layers[-1] else layer(x, masks[0])
        return x  # type: ignore[no-any-return]

    def forward(self, tokens: Tensor, pool: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """The exported form, for one window."""
        places = torch.ones_like(tokens[:, 0]).cumsum(0) - 1
        vectors = self.encode(tokens[None], places[None], pool[None], features[None], (None, None))[0]
        return vectors, self.judge(vectors)


class Head(nn.Module):
    """Scores each entity from its vector, its features and its neighbours, and says how many are meant."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.item, self.request = Dense(width, _HEAD), Dense(width, _HEAD)
        self.describe = _perceptron(FEATURES, 2 * _HEAD, _HEAD, 2)
        self.weigh = Dense(_HEAD, FEATURES, 0.1)
        self.normalise = nn.LayerNorm(_HEAD)
        self.relate = _perceptron(3 * _HEAD, _HEAD, _HEAD)
        self.send, self.listen = Dense(_HEAD, _MESSAGE), Dense(_HEAD, NEIGHBOURS * _MESSAGE)
        self.gather = _perceptron(_HEAD + NEIGHBOURS * _MESSAGE, _HEAD, _HEAD)
        self.guess = Dense(_HEAD, 1, 0.3)
        self.compare = _perceptron(3 * _HEAD + 2, _HEAD, _HEAD)
        self.score = Dense(_HEAD, 2, 0.3)
        self.count = _perceptron(3 * _HEAD + 6, _HEAD, len(Mode))
        for parameter in self.normalise.parameters():
            parameter.data += torch.randn(_HEAD) * 1e-3

    def logits(
        self,
        requests: Tensor,
        vectors: Tensor,
        features: Tensor,
        neighbours: Tensor,
        owners: Tensor,
        candidates: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """For each request: of each candidate as the one meant, of each as one of several, and of the modes.

        `owners` gives each item's request. `candidates` has a row of items for each request, padded with -1.
        """
        asked = self.request(requests)
        x = self.normalise(self.item(vectors) + self.describe(features))
        own = rows(asked, owners)
        x = x + self.relate(torch.cat([x, x * own, own], 1))
        sent = self.send(x)
        heard = rows(torch.cat([sent[:1] * 0, sent]), neighbours + 1).flatten(1)
        heard = heard * rows(torch.sigmoid(self.listen(asked)), owners) * 2
        x = rows(x + self.gather(torch.cat([x, heard], 1)), candidates)
        padding = (candidates < 0).float()[:, :, None] * _NEVER
        guess = self.guess(x) + rows(features, candidates) @ self.weigh(asked)[:, :, None] + padding
        share = guess.softmax(1)
        leader = (share * x).sum(1, keepdim=True)
        behind = torch.exp((guess - guess.amax(1, keepdim=True)) / 3)
        x = x + self.compare(torch.cat([x, leader.expand_as(x), (x - leader).abs(), share, behind], 2))
        pick, member = (guess + self.score(x)).split(1, 2)
        share = pick.softmax(1)
        rest = share * (1 - share)
        summary = [pick.amax(1) / 5, member.amax(1) / 5, share.amax(1), rest.sum(1), rest.amax(1) * 4]
        modes = self.count(torch.cat([asked, (share * x).sum(1), (rest * x).sum(1), *summary, behind.sum(1).log()], 1))
        return pick[:, :, 0], member[:, :, 0], modes

    def forward(
        self, request: Tensor, vectors: Tensor, features: Tensor, neighbours: Tensor, candidates: Tensor
    ) -> list[Tensor]:
        """The exported form, for one request."""
        owners = torch.zeros_like(neighbours[:, 0])
        return [output[0] for output in self.logits(request, vectors, features, neighbours, owners, candidates[None])]


class Network(nn.Module):
    def __init__(self, vocabulary: int, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.shape = {"vocabulary": vocabulary, "width": width, "layers": layers, "heads": heads}
        self.encoder = Encoder(vocabulary, width, layers, heads)
        self.head = Head(width)

    def keep_layers(self, count: int) -> None:
        """Drop all but the lowest `count` layers."""
        if not PLAIN_LAYERS < count <= self.shape["layers"]:
            raise InputError(f"--layers: expected {PLAIN_LAYERS + 1} to {self.shape['layers']}")
        del self.encoder.layers[count:]
        self.shape["layers"] = count
