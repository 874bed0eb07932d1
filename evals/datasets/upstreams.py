"""The upstream repositories, each pinned to a commit, and how their files are read."""

import json
import os
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError, file_errors


@dataclass(frozen=True, slots=True)
class Upstream:
    """A GitHub repository at one commit. `licence` is the path of its licence file, if it has one."""

    owner: str
    name: str
    commit: str
    licence: str | None = None


_GOOGLE = "google-research-datasets"
UIBERT = Upstream(_GOOGLE, "uibert", "eceafbde7567959899bfb7f8d9e6fd71a52aaa12")
SCREEN_QA = Upstream(_GOOGLE, "screen_qa", "1dfdbccaf56948821b5fa8ffe5d186fe4751e46d", "LICENSE")
SCREEN_ANNOTATION = Upstream(_GOOGLE, "screen_annotation", "053a4a1c4737969def99fd36084d7adf3715798f")
ALT_ENTITIES = Upstream(_GOOGLE, "AltEntities", "b26fd4a87327d614acaf6e4e26afef5b3575f298", "LICENSE")
SGD = Upstream(_GOOGLE, "dstc8-schema-guided-dialogue", "e852981ae34990f4358979625854259302feaa78", "LICENSE.txt")
SLURP = Upstream("pswietojanski", "slurp", "8eb16545762be97ace75334109d73824217311f1", "LICENSE.txt")
HWU64 = Upstream("xliuhw", "NLU-Evaluation-Data", "f6071b496b17d71e6eb43f543af0707f4ff30557", "LICENSE")
INTROPLAN = Upstream("kevinliang888", "IntroPlan", "e1b4c4d4be305992da04f04872eb7f2a96ab8ecb", "LICENSE")
WHEN2CALL = Upstream("NVIDIA", "When2Call", "ecc8d42388e91ab37e7e737d48e16e8ecea3d1dc", "LICENSE.txt")
AGENT_RX = Upstream("microsoft", "AgentRx", "f228165bfec60a801fd5fedd9d8ffe0f9de0c69d", "LICENSE.txt")
TAU = Upstream("sierra-research", "tau-bench", "59a200c6d575d595120f1cb70fea53cef0632f6b", "LICENSE")
TAU2 = Upstream("sierra-research", "tau2-bench", "a2c024725189473d2d7cea3a5cfdbcc67478e41f", "LICENSE")
# Later commits delete the recorded runs.
TAU2_RUNS = Upstream("sierra-research", "tau2-bench", "1b67be7813943253b9f3c12620507d961087ec2c")


@dataclass(frozen=True, slots=True)
class Clones:
    """A folder of clones, each named `owner+name`. Files come from the pinned commit, whatever is checked out."""

    folder: Path

    def place(self, upstream: Upstream) -> Path:
        return self.folder / f"{upstream.owner}+{upstream.name}"

    def _git(self, upstream: Upstream, *arguments: str) -> bytes:
        place = self.place(upstream)
        # Named outright, or git would settle for a repository that encloses the folder.
        repository = place / ".git" if (place / ".git").exists() else place
        # A partial clone would otherwise download the files it lacks.
        offline = os.environ | {"GIT_ALLOW_PROTOCOL": "none"}
        with file_errors("git"):
            done = subprocess.run(["git", f"--git-dir={repository}", *arguments], capture_output=True, env=offline)
        if done.returncode:
            raise InputError(f"{place}: git {' '.join(arguments)}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def _remedy(self, upstream: Upstream) -> str | None:
        place, url = self.place(upstream), f"https://github.com/{upstream.owner}/{upstream.name}.git"
        if not place.is_dir() or not any(place.iterdir()):
            return shlex.join(["git", "clone", url, str(place)])
        self._git(upstream, "rev-parse", "--git-dir")
        try:
            self._git(upstream, "ls-tree", upstream.commit)
        except InputError:
            return shlex.join(["git", "-C", str(place), "fetch", url, upstream.commit])
        return None

    def require(self, upstreams: Iterable[Upstream]) -> None:
        """Raises an `InputError` that lists the command for every clone or commit that is missing."""
        if remedies := dict.fromkeys(filter(None, map(self._remedy, upstreams))):
            raise InputError("\n  ".join([f"{self.folder} lacks some sources. Run:", *remedies]))

    def paths(self, upstream: Upstream, folder: str) -> list[str]:
        """The files in `folder` and below it, in git's order."""
        listing = self._git(upstream, "ls-tree", "-r", "-z", "--name-only", upstream.commit, folder)
        return listing.decode().split("\0")[:-1]

    def read(self, upstream: Upstream, path: str) -> bytes:
        return self._git(upstream, "cat-file", "blob", f"{upstream.commit}:{path}")

    def text(self, upstream: Upstream, path: str) -> str:
        return self.read(upstream, path).decode(errors="replace")

    def json(self, upstream: Upstream, path: str) -> Any:
        return json.loads(self.read(upstream, path))

    def json_lines(self, upstream: Upstream, path: str) -> list[Any]:
        return [json.loads(line) for line in self.read(upstream, path).splitlines()]
