import pytest

from tokendiet.core.plugins.testing import check, outline


def test_named_spread_and_trailing_arguments():
    check("""
        --- A.kt
        class Cart { fun [=pay]pay() {} }
        fun [=list]add(carts: Iterable<Cart>) {}
        fun [=many]add(vararg carts: Cart) {}
        fun [=wide]pad(width: Int = 0, left: Boolean = false) {}
        fun [=filled]pad(fill: Boolean) {}
        fun each(before: (String) -> Unit = {}, visit: (Cart) -> Unit) {}
        fun run(carts: Array<Cart>, all: List<Cart>) {
            [>many]add(*carts)
            [>list]add(all)
            [>wide]pad(left = true)
            [>filled]pad(fill = true)
            each { it.[>pay]pay() }
            each(visit = { it.[>pay]pay() })
        }
    """)


def test_an_override_inherits_defaults():
    check("""
        --- A.kt
        open class Base { open fun save(force: Boolean = false) {} }
        class Cart : Base() { override fun [=save]save(force: Boolean) {} }
        fun run(cart: Cart) = cart.[>save]save()
    """)


def test_a_function_that_cannot_take_the_arguments_hides_nothing():
    check("""
        --- A.kt
        fun [=outer]emit(count: Int) {}
        class Source {
            fun [=own]require(bytes: Long) {}
            fun emit(text: String) {}
            fun listOf(text: String) {}
            fun read() {
                [>own]require(1)
                [>]require(true) { "empty" }
                [>outer]emit(1)
                [>]listOf<String>("a")
            }
        }
    """)


def test_a_package_does_not_hide_an_imported_function():
    check("""
        --- dsl/Dsl.kt
        package shop.dsl
        fun [=module]module(body: () -> Unit) {}
        --- module/Module.kt
        package shop.module
        class Module
        --- Main.kt
        package shop
        import shop.dsl.module
        fun run() = [>module]module { }
    """)


def test_an_extension_in_a_class_needs_that_class_in_scope():
    check("""
        --- Builder.kt
        class Table
        open class Builder { fun Table.[=member]insert() {} }
        fun Table.[=top]insert() {}
        fun build(body: Builder.() -> Unit) {}
        --- Run.kt
        class Heir : Builder() {
            fun run(table: Table) = table.[>member]insert()
        }
        fun run(table: Table) {
            table.[>top]insert()
            build { table.[>member]insert() }
        }
    """)


def test_a_class_name_stands_for_its_companion():
    check("""
        --- A.kt
        open class Finder
        class User {
            companion object : Finder()
        }
        fun Finder.[=all]all() {}
        fun use(name: String) {}
        fun [=finder]use(finder: Finder) {}
        fun run() {
            User.[>all]all()
            [>finder]use(User)
        }
    """)


def test_lambdas_for_interfaces_constructors_defaults_and_assignments():
    check("""
        --- A.kt
        class Cart { fun [=pay]pay() {} }
        fun interface [=rule]Rule {
            fun apply(cart: Cart)
        }
        class Page(var onPaid: (Cart) -> Unit = { it.[>pay]pay() })
        fun run(page: Page) {
            [>rule]Rule { it.[>pay]pay() }
            Page { it.[>pay]pay() }
            page.onPaid = { it.[>pay]pay() }
        }
    """)


def test_a_reference_to_a_constructor_chooses_by_its_parameters():
    check("""
        --- A.kt
        class Till(val first: Int, val second: Int)
        fun <R> make(create: () -> R) {}
        fun <R, A, B> [=two]make(create: (A, B) -> R) {}
        fun run() = [~two]make(::Till)
    """)


def test_a_public_property_does_not_show_its_anonymous_class():
    check("""
        --- A.kt
        interface Sink { fun [=close]close() }
        class Pipe {
            val sink = object : Sink {
                override fun close() {}
            }
        }
        fun run(pipe: Pipe) = pipe.sink.[>close]close()
    """)


def test_each_source_set_sees_its_own_actual():
    check("""
        --- src/commonMain/Files.kt
        package io
        expect class Files {
            fun [=expected]open(create: Boolean = false)
        }
        fun Files.[=shared]reopen() = [>expected]open()
        fun Files.describe() = [>]toString()
        --- src/jsMain/Files.kt
        package io
        actual class Files {
            override fun toString() = "files"
            actual fun open(create: Boolean) {}
        }
        --- src/jvmMain/Files.kt
        package io
        actual class Files {
            actual fun [=jvm]open(create: Boolean) {}
            fun open(mode: String = "") {}
        }
        --- src/jvmTest/Check.kt
        package io
        fun run(files: Files) {
            files.[>jvm]open(true)
            files.[>shared]reopen()
        }
    """)


@pytest.mark.parametrize(
    "statement",
    [
        "where = 1",
        "by.close()",
        "val a = 1\n set += a",
        "all.forEach { override -> use(override) }",
        "val id = insert { } get column",
        'val a = 1\n get("/all") { }',
        "val a = 1\n get(a)",
        "val work = suspend { }",
        "when (a) {\n is B if (\n a.ok\n ) -> 1\n }",
    ],
)
def test_soft_keywords_do_not_lose_the_rest_of_a_class(statement):
    found = outline(f"--- A.kt\nclass A {{\n fun first() {{\n {statement}\n }}\n fun last() {{}}\n}}\n")
    assert found == ["class A: class A", "method A.first: fun first()", "method A.last: fun last()"]
