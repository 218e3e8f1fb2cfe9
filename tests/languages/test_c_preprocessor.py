import pytest

from bench.accuracy import export
from bench.scoring import read_calls
from tokendiet.core.plugins.language import Presence
from tokendiet.core.plugins.testing import check, outline
from tokendiet.languages.c.conditions import presence_under
from tokendiet.languages.c.directives import Condition, Directives
from tokendiet.languages.c.expansion import Macro, read_macro


def test_a_setting_in_a_header_says_which_body_a_call_means():
    check("""
        --- config.h
        #ifndef CONFIG_H
        #define CONFIG_H
        #define LEVEL (1 + 1)
        #define AT_LEAST(n) (LEVEL >= n)
        #endif
        --- sum.h
        #include "config.h"
        #if AT_LEAST(3)
        static int sum(void) {}
        #elif AT_LEAST(2) /* the
          default */
        static int [=two]sum(void) {}
        #else
        static int sum(void) {}
        #endif
        --- main.c
        #include "sum.h"
        int main(void) { [>two]sum(); }
    """)


def test_a_body_that_rests_on_a_guess_is_likely_and_its_rival_a_name_match():
    fixture = """
        --- a.c
        #ifdef USE_THREADS
        static void [=threaded]run(void) {}
        #else
        static void [=plain]run(void) {}
        #endif
        #if HAVE_POLL_H
        static void [=poll]await(void) {}
        #else
        static void await(void) {}
        #endif
        int main(void) {
            [~plain]run();
            [~poll]await();
        }
    """
    check(fixture)
    with pytest.raises(AssertionError, match=r"\('a.c', 2, 'name-match'\)"):
        check(fixture.replace("[~plain]", "[?threaded]"))


def test_a_call_under_a_condition_means_the_body_under_it():
    check("""
        --- a.h
        #if defined(USE_THREADS)
        static void [=threaded]run(void) {}
        #else
        static void [=plain]run(void) {}
        #endif
        #if defined(_WIN32) || defined(__CYGWIN__)
        static void [=windows]pause_for(void) {}
        #else
        static void [=unix]pause_for(void) {}
        #endif
        --- main.c
        #include "a.h"
        int main(void) {
        #ifndef USE_THREADS
            [>plain]run();
        #else
            [>threaded]run();
        #endif
        #if defined(_WIN32) && defined(SLOW)
            [>windows]pause_for();
        #endif
            [>unix]pause_for();
        }
        --- win/start.c
        #include "a.h"
        void start(void) { [>windows]pause_for(); }
    """)


def test_a_prototype_beside_an_empty_stand_in_leads_to_the_linked_body():
    check("""
        --- cart.h
        #ifdef CONFIG_CARTS
        void cart_open(void);
        void cart_close(void);
        #else
        static inline void cart_open(void) {}
        #define cart_close() do {} while (0)
        #endif
        --- carts/cart.c
        void [=open]cart_open(void) {}
        void [=close]cart_close(void) {}
        --- main.c
        #include "cart.h"
        int main(void) {
            [~open]cart_open();
            [~close]cart_close();
        }
    """)


def test_bodies_in_several_files_stay_likely_unless_a_condition_surely_rules_one_out():
    check("""
        --- pool/small.c
        void [=small]release(void) {}
        --- pool/large.c
        #ifndef CONFIG_SMALL
        void [=large]release(void) {}
        #endif
        --- pool/other.c
        #if !defined(__linux__)
        void release(void) {}
        #endif
        --- main.c
        int main(void) { [~small,large]release(); }
    """)


def test_stand_ins_for_a_librarys_functions_do_not_capture_calls():
    check("""
        --- getopt.c
        int getopt_long(void) {}
        --- compat.h
        #if TLS_VERSION_NUMBER < 0x1010
        #define tls_data(t) ((t)->data)
        #endif
        --- main.c
        #include <stdio.h>
        #include "compat.h"
        #if !defined(_WIN32)
        #include <unistd.h>
        #else
        #define chmod(path, mode) 0
        #endif
        #ifndef HAVE_TIMEGM
        static int timegm(void) {}
        #endif
        #ifdef TRACE
        static int [=trace]trace(void) {}
        #endif
        int main(void) {
            [>]getopt_long();
            [>]tls_data(0);
            [>]chmod(0, 0);
            [>]timegm();
            [>trace]trace();
        }
    """)


def test_a_project_without_the_systems_library_keeps_its_own_functions():
    check("""
        --- include/stdio.h
        int snprintf(char *);
        --- lib/snprintf.c
        int [=own]snprintf(char *) {}
        --- main.c
        #include <stdio.h>
        int main(void) { [>own]snprintf(0); }
    """)


def test_a_pasted_copy_of_a_header_gives_way_to_the_one_included():
    check("""
        --- bits.h
        #ifndef BITS_H
        #define BITS_H
        static int [=real]low_bit(void) {}
        #endif
        --- old.c
        #include "bits.h"
        #ifndef BITS_H
        #define BITS_H
        static int low_bit(void) {}
        #endif
        #define ONE 1
        int main(void) { [~real]low_bit(); }
    """)


def test_a_header_that_is_included_for_each_type_defines_a_name_for_each():
    fixture = """
        --- stack_inc.h
        static void [=push]FN(push)(int n) { [>grow]grow(); }
        static int *[=top]FN(top)(void) {}
        static void [=sort]SORT(void) {}
        --- stack.c
        static void [=grow]grow(void) {}
        #define FN(name) name ## Int
        #define SORT sort_ints
        #include "stack_inc.h"
        #undef FN
        #undef SORT
        #define JOIN(a, b) a ## _ ## b
        #define EXPANDED(a, b) JOIN(a, b)
        #define FN(name) EXPANDED(name, BITS)
        #define SORT FN(sort)
        #define BITS 16
        #include "stack_inc.h"
        int main(void) {
            [>push]pushInt(1);
            [>push]push_16(1);
            [>top]top_16();
            [>sort]sort_ints();
            [>sort]sort_16();
            [>]push_32(1);
            [>]push(1);
        }
    """
    check(fixture)
    assert "function FN(push): static void FN(push)(int n)" in outline(fixture)


def test_a_call_through_the_same_macro_means_the_definition_that_it_names(tmp_path):
    (tmp_path / "stack_inc.h").write_text("void FN(push)(int n) {}\nvoid FN(fill)(void) { FN(push)(1); }\n")
    calls = read_calls(export(tmp_path), ["direct"])
    assert calls == {("stack_inc.h", 2, "FN(push)"): {("stack_inc.h", 1)}}


def test_cpp_chooses_among_variants_and_not_among_overloads():
    check("""
        --- pool.h
        struct Pool { void run(); void run(int); };
        --- pool.cc
        #include "pool.h"
        #ifdef USE_POLL
        void Pool::run() {}
        #else
        void Pool::[=plain]run() {}
        #endif
        void Pool::[=counted]run(int times) {}
        --- main.cc
        #include "pool.h"
        #if __cplusplus >= 201103L
        void [=modern]stop() {}
        #else
        void stop() {}
        #endif
        void f(Pool pool) {
            [~modern]stop();
            pool.[~plain]run();
            pool.[>counted]run(2);
        }
    """)


def test_circular_includes_and_macros_and_stray_directives_are_survived():
    check("""
        --- stray.h
        #endif
        #else
        #include "stray.h"
        #include "stray.h"
        #if ((((
        --- a.h
        #include "stray.h"
        #define A (B + B)
        #define B (A + A)
        #define F(x) F(x) ## F(x)
        #if A || F(1)
        static void f(void) {}
        #else
        static void [=f]f(void) {}
        #endif
        --- main.c
        #include "a.h"
        int main(void) { [~f]f(); }
    """)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("TWO * 3 + 1 == 7 && !(TWO >> 1 != 0x1UL)", Presence.CERTAIN),
        ("defined TWO || MAYBE", Presence.CERTAIN),
        ("MAYBE && TWO < -1", Presence.NEVER),
        ("defined(TWO) && !MAYBE", Presence.LIKELY),
        ("MAYBE", Presence.UNLIKELY),
        ("1 ? 2 : 3", Presence.LIKELY),
        ("", Presence.UNLIKELY),
        ("(" * 5000, Presence.UNLIKELY),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_condition_is_sure_only_if_no_guess_decides_it(expression, expected):
    macros = {"TWO": read_macro("TWO 2", is_sure=True)}
    condition = Condition(expression, holds=True, line=1)
    assert presence_under(condition, lambda name: macros.get(name, Macro(None, is_sure=False))) == expected


def test_directives_in_comments_are_not_read_and_lines_are_counted_through_continuations():
    text = '/*\n#if 0\n*/ char *s = "/*";\n#if A \\\r\n && B // why\nint a;\n#endif\nint b;\n'
    directives = Directives(text)
    assert [(each.line, each.keyword) for each in directives.all] == [(4, "if"), (7, "endif")]
    assert [each.expression.split() for each in directives.conditions_at(6)] == [["A", "&&", "B"]]
    assert directives.conditions_at(8) == ()
