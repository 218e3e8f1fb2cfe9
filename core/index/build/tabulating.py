"""Turns a file's facts into the rows that the index keeps for it."""

from tokendiet.core import facts as f
from tokendiet.core.index.build.file_reading import Unparsed
from tokendiet.core.index.store import words
from tokendiet.core.index.store.mention_table import framework_name, mark_name, mention_terms
from tokendiet.core.index.store.rows import Parsed, ParsedSymbol, Terms

KINDS_WITH_SIGNATURE = ("function", "method", "constructor")


def tabulate(source: Unparsed, facts: f.Facts) -> Parsed:
    terms = Terms(_mention_terms(facts), words.columns(source.parsed.job.path, source.text, facts))
    opened = _opened_namespaces(facts)
    return source.parsed._replace(
        problem=_problem(source.text, facts),
        lines=facts.definitions[0].end,
        namespaces=" ".join(dict.fromkeys(opened.values())),
        facts=f.pack(facts),
        symbols=_symbols(facts, opened),
        terms=terms,
        packed_terms=terms.pack(),
    )


def _problem(text: str, facts: f.Facts) -> str:
    if facts.problem:
        return facts.problem
    if facts.unparsed:
        return "syntax errors"
    if "\ufffd" in text:
        return "bytes that are not UTF-8"
    return ""


def _mention_terms(facts: f.Facts) -> str:
    names = {*facts.references, *(alias.original for alias in facts.aliases)}
    names.update(map(framework_name, facts.frameworks))
    names.update(mark_name(mark.kind, key) for mark in facts.marks for key in ("", *mark.keys))
    return " ".join(mention_terms(names))


def _opened_namespaces(facts: f.Facts) -> dict[int, str]:
    """By the definition that opens each. The file itself opens its package."""
    opened = {0: facts.package}
    for index, definition in enumerate(facts.definitions):
        if definition.kind == "namespace" and (namespace := f.namespace_of(facts, index)):
            opened[index] = namespace
    return opened


def _symbols(facts: f.Facts, opened: dict[int, str]) -> tuple[ParsedSymbol, ...]:
    namespaces = _namespaces_of_definitions(facts, opened)
    qualified_names = f.qualified_names(facts)
    return tuple(
        ParsedSymbol(
            index,
            definition.name,
            definition.kind,
            definition.flags,
            definition.line,
            qualified_names[index],
            namespaces.get(index),
            definition.signature if definition.kind in KINDS_WITH_SIGNATURE else "",
        )
        for index, definition in enumerate(facts.definitions)
        if _has_row(definition)
    )


def _has_row(definition: f.Definition) -> bool:
    """No answer shows an extension, but it must be found by the name of the type that it adds to."""
    if not definition.name:
        return False
    return definition.kind == "extension" or not definition.flags & f.HIDDEN


def _namespaces_of_definitions(facts: f.Facts, opened: dict[int, str]) -> dict[int, str]:
    """Where other files can find each definition that they can find."""
    found = {}
    for container, namespace in opened.items():
        for name in facts.definitions[container].names or ():
            for index in facts.bound_definitions(container, name):
                definition = facts.definitions[index]
                if definition.parent == container and definition.name == name:
                    found[index] = namespace
    return found
