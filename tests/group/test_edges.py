import inspect
import json

import pytest

from tests.index.support import ask, edges
from tokendiet.core.graph.framework_modules import _WithRules
from tokendiet.core.graph.group.modules import GroupModules
from tokendiet.core.interfaces.modules import Modules


def calls(project, path):
    """The files that a file's calls lead to, by the name called. Guesses and name matches count too."""

    def question(graph):
        found = {}
        for edge in graph.outgoing(graph.file(path)):
            if edge.kind == "call":
                found.setdefault(edge.name, set()).add(edge.target.path)
                assert edge in graph.incoming(edge.target) or edge.confidence == "name-match"
        return {name: " ".join(sorted(paths)) for name, paths in found.items()}

    return ask(project, question)


def pom(name, *needs):
    listed = "".join(f"<dependency><groupId>g</groupId><artifactId>{each}</artifactId></dependency>" for each in needs)
    parent = "<parent><artifactId>base</artifactId></parent>"
    return f"<project>{parent}<artifactId>{name}</artifactId><dependencies>{listed}</dependencies></project>"


PYTHON = {"src/cash/__init__.py": "def pay(): ...\n"}
PYTHON_USER = {"main.py": "from cash import pay\npay()\n"}
JAVA = {"src/shop/cash/Cash.java": "package shop.cash;\npublic class Cash { public static void pay() {} }\n"}
JAVA_USER = {"Main.java": "package shop.app;\nimport shop.cash.Cash;\nclass Main { void run() { Cash.pay(); } }\n"}
CSHARP = {"Cash/Cash.cs": "namespace Shop.Money;\npublic class Cash { public static void pay() {} }\n"}
CSHARP_USER = {"Main.cs": "using Shop.Money;\nclass Main { void Run() { Cash.pay(); } }\n"}
SCRIPT = {"src/pay.ts": "export function pay() {}\n"}
RUST = {"src/lib.rs": "pub mod till;\n", "src/till.rs": "pub fn pay() {}\n"}
RUBY = {"lib/cash.rb": "module Cash\n  def self.pay; end\nend\n"}


def python(project):
    return PYTHON | {"pyproject.toml": f'[project]\nname = "{project}"\n'}


def script(project):
    return SCRIPT | {"package.json": json.dumps({"name": project, "exports": {"./pay": "./dist/pay.js"}})}


def script_user(name, version):
    manifest = json.dumps({"dependencies": {name: version}})
    return {"main.ts": f'import {{ pay }} from "{name}/pay";\npay();\n', "package.json": manifest}


def rust(project):
    return RUST | {"Cargo.toml": f'[package]\nname = "{project}"\n'}


def gradle(project):
    return JAVA | {"settings.gradle": f"rootProject.name = '{project}'\n", "build.gradle": ""}


def gem(project):
    return RUBY | {"x.gemspec": f'Gem::Specification.new do |s|\n  s.name = "{project}"\nend\n'}


# The files of a library that has a given name, and those of a user of `shop-money`, its code first.
DEPENDENCIES = {
    "pyproject": (python, PYTHON_USER | {"pyproject.toml": '[project]\ndependencies = ["Shop_Money[eu] >= 1"]\n'}),
    "poetry": (python, PYTHON_USER | {"pyproject.toml": '[tool.poetry.dependencies]\nshop-money = "^1"\n'}),
    "setup.cfg": (python, PYTHON_USER | {"setup.cfg": "[options]\ninstall_requires =\n    shop-money\n"}),
    "setup.py": (python, PYTHON_USER | {"setup.py": "setup(install_requires=['shop-money==1'])\n"}),
    "requirements": (python, PYTHON_USER | {"requirements.txt": "\ufeffshop-money # caf\xe9\r\n# other\r\n"}),
    "editable": (python, PYTHON_USER | {"requirements-dev.txt": "-e ../libs/second\n"}),
    "git url": (python, PYTHON_USER | {"requirements.txt": "git+ssh://git@example.invalid/x/second.git@v1\n"}),
    "npm": (script, script_user("shop-money", "^1.0.0")),
    "npm alias": (script, script_user("cash", "npm:shop-money@1")),
    "npm path": (script, script_user("cash", "file:../libs/second")),
    "go": (
        lambda name: {"go.mod": f"module x.io/{name}\n", "v/pay.go": "package cash\nfunc Pay() {}\n"},
        {
            "main.go": 'package main\nimport "x.io/shop-money/v"\nfunc main() { cash.Pay() }\n',
            "go.mod": "module x.io/app\nrequire x.io/shop-money v1.0.0\n",
        },
    ),
    "cargo": (
        rust,
        {
            "src/main.rs": "use shop_money::till::pay;\nfn main() { pay(); }\n",
            "Cargo.toml": '[dependencies]\nshop-money = "1"\n',
        },
    ),
    "cargo rename": (
        rust,
        {
            "src/main.rs": "fn main() { other::till::pay(); }\n",
            "Cargo.toml": '[dependencies]\nother = { package = "shop-money", version = "1" }\n',
        },
    ),
    "maven": (lambda name: JAVA | {"pom.xml": pom(name)}, JAVA_USER | {"pom.xml": pom("app", "shop-money")}),
    "gradle": (gradle, JAVA_USER | {"build.gradle": "// api 'g:other:1'\ndependencies { api 'g:shop-money:1' }\n"}),
    "catalog": (
        gradle,
        {
            "Main.kt": "import shop.cash.Cash\nfun main() { Cash.pay() }\n",
            "build.gradle.kts": "dependencies { api(libs.money) }\n",
            "gradle/libs.versions.toml": '[libraries]\nmoney = { module = "g:shop-money", version = "1" }\n',
        },
    ),
    "sbt": (
        lambda name: {"Cash.scala": "package cash\nobject Cash { def pay() = 1 }\n", "build.sbt": f'name := "{name}"'},
        {
            "Main.scala": "import cash.Cash\nobject Main { Cash.pay() }\n",
            "build.sbt": 'libraryDependencies += "g" %% "shop-money" % "1"',
        },
    ),
    "composer": (
        lambda name: {
            "src/Cash.php": "<?php namespace Shop;\nclass Cash { static function pay() {} }\n",
            "composer.json": json.dumps({"name": f"g/{name}"}),
        },
        {"main.php": "<?php use Shop\\Cash;\nCash::pay();\n", "composer.json": '{"require": {"g/shop-money": "^1"}}'},
    ),
    "gemfile": (gem, {"main.rb": "Cash.pay\n", "Gemfile": "gem 'shop-money'\n# gem 'other'\n"}),
    "gemspec": (gem, {"main.rb": "Cash.pay\n", "app.gemspec": "s.add_runtime_dependency('shop-money')\n"}),
    "nuget": (
        lambda name: CSHARP | {"Cash/Cash.csproj": f"<Project><PackageId>{name}</PackageId></Project>"},
        CSHARP_USER | {"App.csproj": '<Project><PackageReference Version="1" Include="Shop.Money" /></Project>'},
    ),
    "project reference": (
        lambda name: CSHARP | {f"Cash/{name}.csproj": "<Project />"},
        CSHARP_USER | {"App.csproj": r'<ProjectReference Include="..\libs\second\Cash\shop-money.csproj" />'},
    ),
    "swift": (
        lambda name: {
            "Sources/Cash/Cash.swift": "public func pay() {}\n",
            "Package.swift": f'let package = Package(name: "{name}")\n',
        },
        {
            "Sources/App/main.swift": "import Cash\npay()\n",
            "Package.swift": 'let all = [.package(url: "https://example.invalid/shop-money.git", from: "1.0.0")]\n',
        },
    ),
    "cmake": (
        lambda name: {
            "cash.c": "void pay(void) {}\n",
            "include/cash.h": "void pay(void);\n",
            "CMakeLists.txt": f"add_library({name} cash.c)\n",
        },
        {
            "main.c": "#include <cash.h>\nint main(void) { pay(); }\n",
            "CMakeLists.txt": "target_link_libraries(app PRIVATE shop-money)\n",
        },
    ),
}


@pytest.mark.parametrize("case", DEPENDENCIES)
def test_a_dependency_leads_to_the_sibling_that_publishes_it_and_to_no_lookalike(group, case):
    library, user = DEPENDENCIES[case]
    group.add("a-first", library("other"))
    group.add("libs/second", library("shop-money"))
    group.add("app", user)
    (targets,) = calls(group, f"app/{next(iter(user))}").values()
    assert targets.startswith("libs/second/") and " " not in targets


@pytest.mark.parametrize(
    "case", ["pyproject", "npm", "cargo", "maven", "composer", "gemfile", "nuget", "swift", "cmake"]
)
def test_a_sibling_that_is_not_needed_gives_no_edge(group, case):
    library, user = DEPENDENCIES[case]
    group.add("a-first", library("other"))
    group.add("app", user)
    assert calls(group, f"app/{next(iter(user))}") == {}


def test_each_repository_means_its_own_utils_and_app(group):
    main = "import utils\nfrom app import views\nutils.tidy()\nviews.home()\ndef f(thing): thing.add_line()\n"
    shared = {"utils.py": "def tidy(): ...\n", "app/views.py": "def home(): ...\n", "main.py": main}
    cart = {"app/__init__.py": "", "cart.py": "class Cart:\n    def add_line(self): ...\n"}
    group.add("one", shared | cart)
    group.add("two", shared | {"requirements.txt": "one\n"})
    group.add("three", {"main.py": main})
    assert calls(group, "two/main.py") == {
        "tidy": "two/utils.py",
        "home": "two/app/views.py",
        "add_line": "one/cart.py",
    }
    assert calls(group, "three/main.py") == {}
    callers = ask(group, lambda graph: {edge.source.path for edge in graph.incoming(graph.named("add_line")[0])})
    assert callers == {"one/main.py", "two/main.py"}


def test_a_members_edges_are_those_that_it_has_alone(group):
    files = {
        "app/models/user.rb": "class User\n  def greet; title; end\n  def title; end\nend\n",
        "app/main.rb": "User.new.greet\nUser.new.ban\n",
        "Gemfile": "",
        "src/x/A.java": "package x;\nclass A { void f() { new B().g(); new Only(); } }\n",
        "src/x/B.java": "package x;\nclass B { void g() {} }\n",
        "pom.xml": pom("one"),
    }
    one = group.add("tests", files)
    more = {"app/ban.rb": "class User\n  def ban; end\nend\n", "src/x/Only.java": "package x;\nclass Only {}\n"}
    group.add("other", files | more | {"pom.xml": pom("two")})
    from_above = [edge for edge in ask(group, edges) if edge[0].startswith("tests/")]
    assert repr(from_above).replace("tests/", "") == repr(ask(one, edges))


def test_a_namespace_package_spans_repositories(group):
    group.add("core", {"src/acme/core/__init__.py": "def log(): ...\n", "setup.cfg": "[metadata]\nname = acme-core\n"})
    main = "from acme import core, web\nimport acme.core\ncore.log()\nweb.serve()\n"
    group.add("web", {"acme/web.py": "def serve(): ...\n", "main.py": main, "requirements.txt": "acme-core\n"})
    assert calls(group, "web/main.py") == {"log": "core/src/acme/core/__init__.py", "serve": "web/acme/web.py"}


def test_a_dependency_of_a_dependency_is_in_sight(group):
    group.add("money", JAVA | {"pom.xml": pom("money")})
    group.add("starter", {"pom.xml": pom("starter", "money")})
    group.add("app", JAVA_USER | {"pom.xml": pom("app", "starter")})
    assert calls(group, "app/Main.java") == {"pay": "money/src/shop/cash/Cash.java"}


def test_paths_and_loose_files_reach_a_sibling_but_nodes_own_modules_do_not(group):
    group.add("events", {"index.js": "export function once() {}\n", "package.json": '{"name": "events"}'})
    code = (
        'import { once } from "events";\nimport * as near from "../events";\nonce();\nfunction f() { near.once(); }\n'
    )
    group.add("app", {"main.js": code})
    group.write({"try.js": 'import { once } from "./events";\nonce();\n'})
    lines = ask(group, lambda graph: [(edge.source.path, edge.line) for edge in graph.incoming(graph.named("once")[0])])
    assert lines == [("app/main.js", 4), ("try.js", 1), ("try.js", 2)]


def test_a_request_reaches_a_siblings_route_but_a_servers_tests_ask_their_own(group):
    server = "from flask import Flask\napp = Flask(__name__)\n@app.get('{}')\ndef {}(id): ...\n"
    test = "def test_missing(client):\n    client.get('/api/orders/1')\n"
    group.add("orders", {"app.py": server.format("/api/orders/<id>", "order")})
    group.add("users", {"app.py": server.format("/api/users/<id>", "user"), "tests/test_app.py": test})
    group.add("web", {"api.ts": "export function load(id) { return fetch(`/api/orders/${id}`); }\n"})
    group.add("checks", {"test_all.py": "import requests\n" + test.replace("client.", "requests.")})
    callers = ask(group, lambda graph: {edge.source.path for edge in graph.incoming(graph.named("order")[0])})
    assert callers == {"web/api.ts", "checks/test_all.py"}


def test_a_request_for_the_top_page_or_an_own_route_stays_at_home(group):
    server = "from flask import Flask\napp = Flask(__name__)\n@app.get('/')\n@app.get('{}')\ndef page(): ...\n"
    group.add("one", {"app.py": server.format("/tags")})
    group.add("two", {"app.py": server.format("/api/tags"), "main.js": "fetch('/tags');\n"})
    group.add("web", {"main.js": "fetch('/');\n"})
    assert calls(group, "two/main.js") == {"/tags": "two/app.py"}
    assert calls(group, "web/main.js") == {}


def test_settings_are_an_applications_own_but_a_job_may_run_in_another(group):
    user = "from django.conf import settings\nfrom celery import current_app\nsettings.TAX\n"
    manage = "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')\n"
    worker = "from celery import shared_task\n@shared_task(name='mail.send')\ndef send(): ...\n"
    group.add("one", {"manage.py": manage, "settings.py": "INSTALLED_APPS = []\nTAX = 1\n", "use.py": user})
    group.add("two", {"use.py": user + "current_app.send_task('mail.send')\n"})
    group.add("worker", {"tasks.py": worker})
    found = {(edge[0], edge[4].partition(":")[0]) for edge in ask(group, edges)}
    assert found == {("one/use.py", "one/settings.py"), ("two/use.py", "worker/tasks.py")}


def test_what_a_repository_adds_to_a_library_type_is_its_own(group):
    files = {
        "Sources/A/More.swift": "extension String { func tidy() {} }\nextension Foreign { func shake() {} }\n",
        "Sources/A/Use.swift": "func use(a: String, b: Foreign) { a.tidy(); b.shake() }\n",
    }
    group.add("one", files)
    group.add("two", files)
    assert set(calls(group, "two/Sources/A/Use.swift").values()) == {"two/Sources/A/More.swift"}


@pytest.mark.parametrize("wrapper", [GroupModules, _WithRules])
def test_every_question_about_a_file_reaches_its_pack(wrapper):
    methods = inspect.getmembers(Modules, inspect.isfunction)
    about_a_file = {name for name, method in methods if "origin" in inspect.signature(method).parameters}
    assert about_a_file - vars(wrapper).keys() == set()
