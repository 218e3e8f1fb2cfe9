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
