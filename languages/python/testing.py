"""The command that runs given Python tests."""

from collections.abc import Sequence

from tokendiet.core.plugins.language import SourceTree, Test

DJANGO_RUNNERS = {"manage.py": ["python", "manage.py", "test"], "tests/runtests.py": ["python", "tests/runtests.py"]}


def test_commands(tests: Sequence[Test], tree: SourceTree) -> list[list[str]]:
    tests = [test for test in tests if not test.path.endswith(("conftest.py", "__init__.py"))]
    runner = next((path for path in DJANGO_RUNNERS if path in tree.paths), None)
    if runner and not tree.named("conftest.py"):
        top = runner.removesuffix(runner.rpartition("/")[2])
        modules = [test.path.removeprefix(top).removesuffix(".py").replace("/", ".") for test in tests]
        labels = [".".join((module, *test.names)) for module, test in zip(modules, tests, strict=True)]
        return [[*DJANGO_RUNNERS[runner], *(label for label in labels if not label.startswith("-"))]] if labels else []
    ids = ["::".join((f"./{test.path}" if test.path[0] in "-@" else test.path, *test.names)) for test in tests]
    return [["pytest", *ids]] if ids else []
