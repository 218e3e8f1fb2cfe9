from tokendiet.core.plugins.testing import check


def test_loads_and_structs():
    check("""
        --- lib/paths.bzl
        def [=join]_join(a, b): pass
        def [=clean]clean(path): pass
        paths = struct([=field]join = _join)
        --- app/rules.bzl
        load("//lib:paths.bzl", "paths", tidy = "clean")
        load("@other//lib:paths.bzl", "clean")
        paths.[>field,join]join("a", "b")
        [>clean]tidy("a")
        [>]clean("a")
        def build(tidy):
            [>]tidy("a")
    """)
