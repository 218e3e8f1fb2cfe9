from tokendiet.core.plugins.testing import check, outline


def test_bodies_win_over_prototypes_and_statics_stay_in_their_file():
    check("""
        --- include/api.h
        API int run(void);
        typedef struct { int [=size]size; union { int [=inner]inner; }; } box_t;
        static inline int [=twice]twice(int n) { return n; }
        #define [=macro]CALL(x) [>twice]twice(x)
        --- src/run.c
        static void [=mine]helper(void) {}
        static void secret(void) {}
        int __init [=run]run(void) { [>mine]helper(); }
        --- src/win/run.c
        int run(void) {}
        --- main.c
        #include <api.h>
        static char **[=own]helper(void) {}
        int main(box_t *box, void (*twice)(void)) {
            [>run]run();
            [>own]helper();
            [>]secret();
            [>]twice();
            [>macro]CALL(1);
            box->[>size]size;
            box[0].[>inner]inner;
        }
    """)


def test_other_platforms_definitions_are_kept_but_do_not_capture_calls():
    fixture = """
        --- a.c
        #ifdef _WIN32
        #define unlink _unlink
        static void wait_for(void) {}
        #else
        static void [=wait]wait_for(void) {}
        #endif
        void f(void) {
            [>]unlink("a");
            [>wait]wait_for();
        }
    """
    check(fixture)
    assert [line.partition(":")[0] for line in outline(fixture)] == [
        "constant unlink",
        "function wait_for",
        "function wait_for",
        "function f",
    ]


def test_macros_around_declarations_do_not_hide_them():
    check("""
        --- api.h
        #ifdef __cplusplus
        extern "C" {
        #endif
        #define COMMON_FIELDS \\
          /* public */ \\
          int (*connect)(void);
        struct request {
          int id; /* first */
          COMMON_FIELDS
        };
        API int [=start]start(void);
        static inline __printf(1, 2) void *[=say]say(const char *text, ...) __acquires(lock) {}
        PUBLIC(int) [=stop]stop(void);
        UNUSED(static int [=tick]tick(int n)) { return n; }
        #ifdef __cplusplus
        }
        #endif
        --- main.c
        int main(void) {
            [>start]start();
            [>stop]stop();
            [>say]say(0);
            [>]connect();
            for_each_cpu(cpu)
                [>tick]tick(cpu);
        }
    """)


def test_directives_inside_a_statement_do_not_hide_what_follows():
    check("""
        --- a.c
        int [=ready]ready(void) {}
        int main(void) {
        #ifdef _WIN32
            if (windows()) {
        #else
            if ([>ready]ready()) {
        #endif
                int size =
        #if BIG
                    [>ready]ready() + 2
        #else
                    1
        #endif
                ;
            }
            [>later]later();
        }
        int [=later]later(void) {}
    """)


def test_an_included_source_file_shares_its_statics():
    check("""
        --- table.c
        static int [=lookup]lookup(void) {}
        --- main.c
        #include "table.c"
        int main(void) { [>lookup]lookup(); }
    """)


def test_ports_keep_their_own_functions_but_not_the_librarys():
    check("""
        --- src/aix.c
        int scandir(void) {}
        int [=setup]aix_setup(void) {}
        --- src/hooks.h
        #define read(fd) hooked(fd)
        void free(void *);
        --- src/common.h
        struct stat { int size; };
        #if !defined(snprintf) && defined(_MSC_VER)
        int snprintf(char *);
        #endif
        --- src/main.c
        int main(void) {
            [>]scandir();
            [>]snprintf(0);
            [>]stat();
            [>]read(0);
            [>]free(0);
            [>setup]aix_setup();
        }
    """)


def test_a_macro_that_opens_a_function_names_it():
    assert outline("""
        --- a.c
        SYSCALL_DEFINE1(close, unsigned int, fd)
        {
            for_each_cpu(cpu) { run(); }
        }
        TEST(files, closes) { run(); }
    """) == ["function close: SYSCALL_DEFINE1(close, unsigned int, fd)", "test function closes: TEST(files, closes)"]
