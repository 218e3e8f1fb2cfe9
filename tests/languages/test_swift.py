import pytest

from tokendiet.core.plugins.testing import check, outline


def test_labels_choose_among_overloads():
    check("""
        --- Cart.swift
        struct Line { func [=price]price() -> Int { 1 } }
        class [=cart]Cart {
            init(size: Int) {}
            func [=named]add(named name: String) {}
            func [=line]add(_ line: Line, at index: Int = 0) {}
            func [=each]each(on queue: Queue = .main, run: @escaping (Line) -> Void) {}
            var [=size]size: Int { 1 }
            func [=sized]size(of line: Line) -> Int { [>size]size }
        }
        extension Data { func add(bytes: Int) {} }
        --- main.swift
        func run(data: Data) {
            let cart = [>cart]Cart(size: 1)
            cart.[>named]add(named: "a")
            cart.[>line]add(Line())
            cart.[>each]each { $0.[>price]price() }
            cart.each(run: { line in line.[>price]price() })
            let total = 1 + cart.[>sized]size(of: Line())
            data.[>]add(other: 1)
        }
    """)


def test_protocols_extensions_and_optionals():
    check("""
        --- Store.swift
        protocol [=store]Store { func [=load]load() throws -> Item? }
        extension Store { func [=reload]reload() { try [>load]load() }
            func load() -> Item? { nil } }
        class Item { func [=use]use() {}; static let `default` = Item() }
        class Disk {}
        extension Disk: [>store]Store {}
        extension URL { func [=clean]cleanPath() {} }
        extension UIView { func [=pin]pin() {} }
        class Card: UIView { func show() { [>pin]pin() } }
        --- Use.swift
        func run(store: any Store, disk: Disk, items: [String: [Item]], url: URL) async {
            guard let item = try? await store.[>load]load() else { return }
            item.[>use]use()
            disk.[>reload]reload()
            items["a"]?.first!.[>use]use()
            for (_, list) in items { list.forEach { $0.[>use]use() } }
            Item.default.[>use]use()
            url.[>clean]cleanPath()
            url.absoluteURL.[~clean]cleanPath()
            url.[>]use()
        }
    """)


def test_a_leading_dot_takes_the_expected_type():
    check("""
        --- a.swift
        struct Item { func [=use]use() {}; static func [=make]make() -> Item { Item() } }
        enum State {
            case [=idle]idle, [=busy]busy(Item)
            case [=failed]failed(reason: State)
        }
        struct Job { let state: State }
        let job = Job(state: .[>idle]idle)
        let all: [State] = [.[>idle]idle,
            .[>busy]busy(Item())]
        func show(_ text: String) {}
        func [=show]show(_ state: State, times: Int = 1) {}
        func next(state: State) -> State {
            [>show]show(.[>failed]failed(reason: .[>busy]busy(.[>make]make())))
            var other: State = .[>idle]idle
            other = .[>idle]idle
            switch state {
            case .[>busy]busy(let item): item.[>use]use()
            default: break
            }
            if case .[>busy]busy(let held) = state { held.[>use]use() }
            if case let .busy(held) = state { held.[>use]use() }
            return .[>idle]idle
        }
    """)


def test_modules_and_private_names():
    check("""
        --- Sources/Kit/a.swift
        public func [=kit]setup() {}
        private func secret() {}
        --- Sources/Other/a.swift
        public func setup() {}
        --- Tests/KitTests/a.swift
        func fixture() {}
        --- Sources/App/main.swift
        import Kit
        [>kit]setup()
        Kit.[>kit]setup()
        [>]secret()
        [>]fixture()
    """)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_outline(start, newline):
    source = """/// Runs the café.
        @MainActor
        final class Menu: XCTestCase {
            let size = 1
            init(size: Int) {}
            func testOpens() async throws {}
            @Test func closes() {}
        }
    """
    assert outline("--- Menu.swift\n" + start + source.replace("\n", newline)) == [
        "class Menu: final class Menu: XCTestCase -- Runs the café.",
        "field Menu.size: let size = 1",
        "constructor Menu.init: init(size: Int)",
        "test method Menu.testOpens: func testOpens() async throws",
        "test method Menu.closes: func closes()",
    ]


def test_impact_gives_the_command_that_runs_the_tests(project):
    project.write(
        {
            "Package.swift": "",
            "Sources/Shop/Cart.swift": "func total() {}\n",
            "Tests/ShopTests/Sums.swift": "class Sums: XCTestCase {\n  func testSum() { total() }\n}\n",
        }
    )
    assert "swift test --filter=Sums/testSum" in project.run("impact", "total").stdout
