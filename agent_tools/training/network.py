"""The trainable form of the shipped model: a BERT encoder, a head that resolves and a head that judges calls."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from agent_tools.gate.judge import KINDS
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.features import FEATURES
from agent_tools.resolve.geometry import NEIGHBOURS
from agent_tools.resolve.tokens import MARK_SIZES, Role

# The lowest layers stay as pretrained, which saves a quarter of the training time. Marks enter above them.
FROZEN_LAYERS = 2
_HEAD = 160
_MESSAGE = 32


class Dense(nn.Module):
    """A linear layer stored as ONNX multiplies it, so that its weights keep their names through export."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.randn(outputs) * 1e-3)

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight + self.bias if torch.onnx.is_in_onnx_export() else torch.addmm(self.bias, x, self.weight)


def _perceptron(inputs: int, hidden: int, outputs: int, gain: float = 0.5) -> nn.Module:
    return nn.Sequential(Dense(inputs, hidden), nn.GELU(), Dense(hidden, outputs, gain))


class Layer(nn.Module):
    """One BERT layer over sequences laid end to end, with no padding."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.attend, self.merge = Dense(width, 3 * width), Dense(width, width)
        self.widen, self.narrow = Dense(width, 4 * width), Dense(4 * width, width)
        self.attended, self.finished = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)

    def _attention(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        query, key, value = (x.reshape(1, -1, self.heads, self.size).transpose(1, 2) for x in (query, key, value))
        # In half precision, attention's backward pass is several times slower on a CPU.
        with torch.autocast(query.device.type, enabled=False):
            mixed = functional.scaled_dot_product_attention(query.float(), key.float(), value.float())
        return mixed.transpose(1, 2).reshape(-1, self.heads * self.size)

    def forward(self, x: Tensor, pools: Sequence[Tensor], last: bool) -> Tensor:
        """The last layer works out only the pooled rows, which saves most of its cost."""
        lengths = [pool.shape[1] for pool in pools]

        def parts(joined: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
            return zip(pools, torch.split(joined, lengths) if len(pools) > 1 else [joined], strict=True)

        mixed = []
        for pool, packed in parts(self.attend(x)):
            query, key, value = torch.split(packed, self.heads * self.size, 1)
            mixed.append(self._attention(pool @ query if last else query, key, value))
        if last:
            x = torch.cat([pool @ part for pool, part in parts(x)])
        x = self.attended(x + self.merge(torch.cat(mixed)))
        return self.finished(x + self.narrow(functional.gelu(self.widen(x))))  # type: ignore[no-any-return]


class Encoder(nn.Module):
    """Gives a vector, and the judge's logits, for the request and for each item of a window."""

    def __init__(self, vocabulary: int, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.words, self.places, self.sides = (nn.Embedding(size, width) for size in (vocabulary, 512, 2))
        self.embedded = nn.LayerNorm(width, 1e-12)
        self.layers = nn.ModuleList(Layer(width, heads) for _ in range(layers))
        self.marks = nn.ModuleList(nn.Embedding(size, width) for size in MARK_SIZES)
        for parameter in self.marks.parameters():
            nn.init.normal_(parameter, std=0.02)
        self.project = Dense(FEATURES, width, 0.05)
        self.judge = _perceptron(width, _HEAD, len(KINDS))
        for part in (self.words, self.places, self.sides, self.embedded, self.layers[:FROZEN_LAYERS]):
            part.requires_grad_(False)

    def encode(self, windows: Sequence[tuple[Tensor, Tensor, Tensor]]) -> list[Tensor]:
        pools = [pool for _, pool, _ in windows]
        tokens = torch.cat([tokens for tokens, _, _ in windows])
        places = torch.cat([torch.ones_like(tokens[:, 0]).cumsum(0) - 1 for tokens, _, _ in windows])
        x = self.embedded(
            self.words(tokens[:, 0]) + self.places(places) + self.sides((tokens[:, 1] > int(Role.QUERY)).long())
        )
        for n, layer in enumerate(self.layers):
            if n == FROZEN_LAYERS:
                x = x + torch.cat([(pool > 0).float().T @ self.project(features) for _, pool, features in windows])
                x = x + sum(marks(tokens[:, column]) for column, marks in enumerate(self.marks, 1))
            x = layer(x, pools, layer is self.layers[-1])
        return list(x.split([len(pool) for pool in pools])) if len(pools) > 1 else [x]

    def forward(self, tokens: Tensor, pool: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        [vectors] = self.encode([(tokens, pool, features)])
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

    def forward(
        self, request: Tensor, vectors: Tensor, features: Tensor, neighbours: Tensor, candidates: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of each candidate as the one meant, of each as one of several, and of the modes."""
        asked = self.request(request)
        x = self.normalise(self.item(vectors) + self.describe(features))
        x = x + self.relate(torch.cat([x, x * asked, asked.expand_as(x)], 1))
        sent = self.send(x)
        heard = torch.cat([sent, sent[:1] * 0])[neighbours].flatten(1) * torch.sigmoid(self.listen(asked)) * 2
        x = (x + self.gather(torch.cat([x, heard], 1)))[candidates]
        guess = self.guess(x) + features[candidates] @ self.weigh(asked).T
        share = guess.softmax(0)
        leader = share.T @ x
        behind = torch.exp((guess - guess.max()) / 3)
        x = x + self.compare(torch.cat([x, leader.expand_as(x), (x - leader).abs(), share, behind], 1))
        pick, member = (guess + self.score(x)).split(1, 1)
        share = pick.softmax(0)
        rest = share * (1 - share)
        summary = [pick.max() / 5, member.max() / 5, share.max(), rest.sum(), rest.max() * 4, behind.sum().log()]
        modes = self.count(torch.cat([asked, share.T @ x, rest.T @ x, torch.stack(summary)[None]], 1))
        return pick[:, 0], member[:, 0], modes[0]


class Network(nn.Module):
    def __init__(self, vocabulary: int, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.shape = {"vocabulary": vocabulary, "width": width, "layers": layers, "heads": heads}
        self.encoder = Encoder(vocabulary, width, layers, heads)
        self.head = Head(width)
