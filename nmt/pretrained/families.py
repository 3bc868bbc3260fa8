"""How each family of models is told the languages.

| Family | Before the source | The translation starts with |
|---|---|---|
| Marian | `>>deu<<`, if it has several target languages | |
| M2M100 | `__en__` | `__de__` |
| NLLB | `eng_Latn` | `deu_Latn` |
| T5 | `translate English to German:` | |
| MADLAD | `<2de>` | |
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...core.errors import ExonymError
from .languages import english_name, find_code, is_one_language

_MARIAN_TOKEN = re.compile(r">>(\w+)<<")
_M2M100_OR_NLLB_TOKEN = re.compile(r"__([a-z]{2,3})__|([a-z]{3}_[A-Z][a-z]{3})")
_MADLAD_TOKEN = re.compile(r"<2([a-z]{2,3}(?:[_-]\w+)*)>")
_T5_TASK = re.compile(r"translation_(\w+)_to_(\w+)")
_LANGUAGE_TOKENS = {"marian": _MARIAN_TOKEN, "m2m_100": _M2M100_OR_NLLB_TOKEN, "t5": _MADLAD_TOKEN}
_CODES_LISTED = 12

MODEL_TYPES = tuple(_LANGUAGE_TOKENS)
"""The values of `model_type` in a config. NLLB is an `m2m_100`, and MADLAD a `t5`."""


@dataclass(frozen=True)
class Profile:
    """What a model's files say of its languages."""

    model_type: str
    language_tokens: dict[str, str]
    """The token for each language code."""
    tasks: list[tuple[str, str, str]]
    """The source language, target language and prefix of each direction that the model declares."""


@dataclass(frozen=True)
class Prompt:
    """What asks a model for one direction."""

    prefix: str = ""
    """Text before the source, to be split into subwords by itself."""
    source_tokens: tuple[str, ...] = ()
    target_tokens: tuple[str, ...] = ()
    """What the translation is made to start with."""


def read_profile(
    config: Mapping[str, Any], tokeniser_config: Mapping[str, Any], tokens: Iterable[str]
) -> Profile:
    pattern = _LANGUAGE_TOKENS[config["model_type"]]
    matches = filter(None, map(pattern.fullmatch, tokens))
    tasks = [
        (task[1], task[2], parameters["prefix"].strip())
        for name, parameters in (config.get("task_specific_params") or {}).items()
        if (task := _T5_TASK.fullmatch(name)) and "prefix" in parameters
    ]
    source, target = tokeniser_config.get("source_lang"), tokeniser_config.get("target_lang")
    if source and target:
        tasks.append((source, target, ""))
    return Profile(config["model_type"], {match[1] or match[2]: match[0] for match in matches}, tasks)


def prompt_for(profile: Profile, languages: tuple[str, str], name: str) -> Prompt:
    """Raise `ExonymError` if the model, called `name` in the message, lacks either language."""
    if profile.model_type == "marian":
        return _marian_prompt(profile, languages, name)
    if profile.model_type == "t5" and not profile.language_tokens:
        return _t5_prompt(profile, languages, name)
    tokens = profile.language_tokens
    source = tokens[_require(languages[0], tokens, name, "from")]
    target = tokens[_require(languages[1], tokens, name, "into")]
    if profile.model_type == "t5":
        return Prompt(prefix=target)
    return Prompt(source_tokens=(source,), target_tokens=(target,))


def _marian_prompt(profile: Profile, languages: tuple[str, str], name: str) -> Prompt:
    """A model for a group of languages does not list its sources, so those cannot be checked."""
    sources, targets = ([code for task in profile.tasks for code in task[side].split("+")] for side in (0, 1))
    if sources and all(map(is_one_language, sources)):
        _require(languages[0], sources, name, "from")
    if tokens := profile.language_tokens:
        return Prompt(source_tokens=(tokens[_require(languages[1], tokens, name, "into")],))
    if targets and all(map(is_one_language, targets)):
        _require(languages[1], targets, name, "into")
    return Prompt()


def _t5_prompt(profile: Profile, languages: tuple[str, str], name: str) -> Prompt:
    if not profile.tasks:
        return Prompt(f"translate {english_name(languages[0])} to {english_name(languages[1])}:")
    source = _require(languages[0], {task[0] for task in profile.tasks}, name, "from")
    prefixes = {target: prefix for code, target, prefix in profile.tasks if code == source}
    return Prompt(prefixes[_require(languages[1], prefixes, name, "into")])


def _require(language: str, codes: Collection[str], name: str, way: str) -> str:
    """A model reads a language in more scripts than it writes."""
    if code := find_code(language, codes, any_script=way == "from"):
        return code
    listed = f", only {way} {', '.join(sorted(codes))}" if 0 < len(codes) <= _CODES_LISTED else ""
    raise ExonymError(f"{name} does not translate {way} `{language}`{listed}. Choose another --base-model.")
