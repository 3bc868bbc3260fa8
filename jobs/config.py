"""`exonym.toml`: reading it, checking it and writing it."""

import codecs
import re
import secrets
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_origin, get_type_hints

import tomli_w
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from ..core.checks import require_positive
from ..core.errors import ExonymError
from ..corpus.files import write_lines
from ..graph.settings import EmbeddingSettings, GraphSettings, NodeSettings
from ..induction.settings import InductionSettings, PseudoSettings, SeedSettings
from ..nmt.settings import TrainingSettings
from ..servers.settings import ServerSettings
from ..smt.settings import PhraseSettings
from .experiment.settings import ExperimentSettings

CONFIG_FILE = "exonym.toml"

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class GraphFiles(GraphSettings):
    source: tuple[str, ...] = ()
    target: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _require_encoding(self.encoding)
        if self.hops is not None and not 0 <= self.hops <= 10:
            raise ValueError(f"hops must be from 0 to 10, not {self.hops}")


@dataclass(frozen=True)
class CorpusFiles:
    train: tuple[str, ...] = ()
    dev: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """A test set for name accuracy: its source, its references, and each line's source and target name."""
    pivot: tuple[str, ...] = ()
    """A corpus from the source language into any other, for paraphrases."""
    pivot_language: str | None = None
    """By default, the suffix of its file."""
    dev_size: int = 1000
    """Without `dev`, how many pairs to hold out; at most a twentieth of the corpus."""
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        _require_encoding(self.encoding)
        require_positive(self, "dev_size")
        if max(map(len, (self.train, self.dev, self.test, self.pivot))) > 2:
            raise ValueError(
                "train, dev, test and pivot are each two line-aligned files, or one table or TMX file"
            )
        if len(self.names) not in (0, 3):
            raise ValueError("names is three files: the source, the references and the names")


@dataclass(frozen=True)
class SeedFile(SeedSettings):
    file: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_encoding(self.encoding)


@dataclass(frozen=True)
class RefreshSettings:
    most_lost: float = 0.2
    """The share of a graph, of the corpus or of the pairs that a refresh may lose."""
    cron: str | None = None
    keep_runs: int | None = None
    """How many runs a refresh leaves. By default, all."""

    def __post_init__(self) -> None:
        require_positive(self, "keep_runs")
        if not 0 <= self.most_lost <= 1:
            raise ValueError(f"most_lost must be from 0 to 1, not {self.most_lost}")


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Config:
    id: str
    languages: tuple[str, str]
    graphs: GraphFiles = field(default_factory=GraphFiles)
    source_nodes: NodeSettings = field(default_factory=NodeSettings)
    target_nodes: NodeSettings = field(default_factory=NodeSettings)
    corpus: CorpusFiles = field(default_factory=CorpusFiles)
    seeds: SeedFile = field(default_factory=SeedFile)
    embedding: EmbeddingSettings = field(default_factory=EmbeddingSettings)
    induction: InductionSettings = field(default_factory=InductionSettings)
    pseudo_pairs: PseudoSettings = field(default_factory=PseudoSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    phrase: PhraseSettings = field(default_factory=PhraseSettings)
    experiment: ExperimentSettings = field(default_factory=ExperimentSettings)
    refresh: RefreshSettings = field(default_factory=RefreshSettings)
    servers: ServerSettings = field(default_factory=ServerSettings)

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z0-9_]{1,48}", self.id):
            raise ValueError("id must be at most 48 lower-case letters, digits and underscores")
        for code in self.languages:
            if not re.fullmatch("[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
                raise ValueError(f"{code!r} is not a language code such as en, ja or zh-CN")
        if len({code.lower() for code in self.languages}) < 2:
            raise ValueError("the two languages must differ")
        if self.has_graphs != bool(self.graphs.target or self.target_nodes.labels):
            raise ValueError("give both a source and a target graph, or neither")
        if self.graphs.hops is not None and not self.corpus.train:
            raise ValueError("`hops` counts from the entities that the corpus mentions, so it needs `train`")

    @property
    def has_graphs(self) -> bool:
        return bool(self.graphs.source or self.source_nodes.labels)


def new_id() -> str:
    return secrets.token_hex(6)


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_FILE
    try:
        return _validate(tomllib.loads(path.read_text("utf-8-sig")), f"{path}: ")
    except (FileNotFoundError, NotADirectoryError):
        raise ExonymError(
            f"{folder} is not a project: it has no {CONFIG_FILE}. "
            "Make one with `exonym init`, or name one with -C."
        ) from None
    except UnicodeError:
        raise ExonymError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        hint = "Text goes in straight quotes, and a path with backslashes in single ones."
        raise ExonymError(f"{path} is not valid TOML: {error}. {hint}") from None


def write_config(folder: Path, given: Mapping[str, Any]) -> None:
    _validate(given, "")
    write_lines(folder / CONFIG_FILE, tomli_w.dumps(given).split("\n")[:-1])


def override(settings: Settings, **flags: Any) -> Settings:
    """Return settings changed by those flags that were given."""
    try:
        given = {name: value for name, value in flags.items() if value is not None}
        return TypeAdapter(type(settings)).validate_python(vars(settings) | given)
    except ValidationError as error:
        raise ExonymError("; ".join(_explain(problem) for problem in error.errors())) from None


def _validate(given: Mapping[str, Any], where: str) -> Config:
    try:
        return TypeAdapter(Config).validate_python(_listed(given, Config))
    except ValidationError as error:
        raise ExonymError(where + " ".join(_explain(problem) for problem in error.errors())) from None


def _listed(given: Any, kind: Any) -> Any:
    """Let one file or predicate stand for a list of one."""
    if is_dataclass(kind) and isinstance(given, Mapping):
        hints = get_type_hints(kind)
        return {key: _listed(value, hints.get(key)) for key, value in given.items()}
    return [given] if get_origin(kind) is tuple and isinstance(given, str) else given


def _explain(problem: Mapping[str, Any]) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "unexpected_keyword_argument":
        known = _keys()
        same_name = [other for other in known if other.rpartition(".")[2] == problem["loc"][-1]]
        nearest = same_name or get_close_matches(key, known, n=1, cutoff=0)
        return f"`{key}` is not a setting. Did you mean `{nearest[0]}`?"
    message = (
        problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list").replace("Tuple", "List")
    )
    return f"`{key}`: {message}." if key else f"{message}."


def _keys() -> Sequence[str]:
    sections = get_type_hints(Config)
    inner = (
        f"{name}.{key}"
        for name, kind in sections.items()
        if is_dataclass(kind)
        for key in get_type_hints(kind)
    )
    return [*sections, *inner]


def _require_encoding(name: str) -> None:
    try:
        codecs.lookup(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding; try utf-8, utf-16, cp1252 or shift_jis") from None
