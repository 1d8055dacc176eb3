"""The manual's glossary, shown beside the words that use its terms."""

import re
from functools import cache

from subsplit.locations import shipped


@cache
def terms() -> dict[str, str]:
    """Each term and its meaning, from the glossary's tables."""
    page = (shipped("docs") / "glossary.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^\| \*\*(.+?)\*\* \| (.+) \|$", page, flags=re.MULTILINE))


def meanings(*texts: str) -> str | None:
    """A tooltip with a line for each term in the texts. "Held-out" and "folds" count too."""
    by_spelling = {term.lower().replace("-", " "): term for term in terms()}
    longest_first = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    words = " ".join(texts).lower().replace("-", " ")
    used = dict.fromkeys(re.findall(rf"\b({longest_first})(?:s|es|d)?\b", words))
    lines = [f"**{by_spelling[each]}**: {terms()[by_spelling[each]]}" for each in used]
    return "\n\n".join(lines) or None
