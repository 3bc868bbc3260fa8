"""Auditing a translation against a project's glossary and the translations that reviewers have rejected."""

from dataclasses import replace
from pathlib import Path

from ...glossary.terms import TermRules, forbidden_terms, read_term_rules
from ...store.reviews import read_reviews
from ...translation.audit import Auditor
from ..pairing.glossary import require_lexicon
from ..runtime.workspace import Workspace


def project_auditor(workspace: Workspace, glossary: Path | None) -> Auditor:
    """The terms in the file `glossary` win over the project's."""
    languages = workspace.languages
    rules = read_term_rules(glossary, languages, uses_synonyms=True) if glossary else TermRules()
    if not workspace.config.has_graphs:
        return Auditor(languages, None, rules)
    lexicon = require_lexicon(workspace)
    rejected = forbidden_terms(read_reviews(workspace.servers.postgres()))
    return Auditor(languages, lexicon, replace(rules, forbidden=[*rejected, *rules.forbidden]))
