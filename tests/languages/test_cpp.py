import pytest

from tokendiet.core.plugins.testing import check, outline


def test_members_declared_in_a_header_and_defined_elsewhere():
    check("""
        --- include/shop/cart.h
        #include <vector>
        namespace shop {
        struct Line { int [=price]price() const { return 1; } };
        class [=base]Base { public: virtual void [=save]save() = 0; };
        class SHOP_API [=cart]Cart : public [>base]Base {
         public:
          Cart(int size);
          int total(int discount = 0) const;
          static Cart* make();
          struct Rep;
         private:
          std::vector<Line> [=lines]lines_ GUARDED_BY(mutex_);
          Rep* rep_;
        };
        int tax(int amount, int rate = 1);
        }
        --- src/cart.cc
        #include "shop/cart.h"
        namespace shop {
        struct Cart::Rep { void [=reset]reset() {} };
        Cart::Cart(int size) : [>lines]lines_(size) { [>save]save(); }
        int Cart::[=total]total(int discount) const {
          for (const auto& line : lines_) line.[>price]price();
          rep_->[>reset]reset();
          return lines_[0].[>price]price();
        }
        Cart* Cart::[=make]make() { return new Cart(1); }
        int [=tax]tax(int amount, int rate) { return 0; }
        }
        --- main.cpp
        #include <shop/cart.h>
        int main() {
          shop::Cart::[>make]make()->[>total]total();
          shop::[>tax]tax(1);
          int size;
          shop::[>cart]Cart cart(size);
          cart.[>total]total(2);
          [>]tax(1);
        }
    """)


def test_values_pass_through_the_standard_library():
    check("""
        --- a.cc
        struct [=job]Job { void [=run]run(); void [=reset]reset(); int size(); };
        template <class T> struct Box { T& [=open]open(); };
        using Jobs = std::map<std::string, std::unique_ptr<Job>>;
        void work(Jobs& jobs, Box<Job> box, void* raw, std::string text) {
          jobs.find("a")->second->[>run]run();
          for (auto& [name, job] : jobs) job->[>run]run();
          auto made = std::make_unique<[>job]Job>();
          std::vector<Job*>::iterator next;
          (*next)->[>run]run();
          made->[>reset]reset();
          made.[>]reset();
          (*made).[>run]run();
          box.[>open]open().[>run]run();
          static_cast<Job*>(raw)->[>run]run();
          auto later = [&](Job* job) { job->[>run]run(); };
          text.[>]size();
        }
    """)


def test_namespaces_overloads_and_c_functions():
    check("""
        --- zip.h
        int zip(void);
        --- zip.c
        int [=zip]zip(void) {}
        --- log.hpp
        namespace app::log {
        inline void [=number]write(int n) {}
        inline void [=text]write(const std::string& text) {}
        inline void [=flush]flush() {}
        }
        --- other.cc
        namespace { void helper() {} }
        --- main.cc
        #include "log.hpp"
        namespace logs = app::log;
        using app::log::flush;
        namespace app { void f() { log::[>number]write(1); } }
        void g() {
          logs::[>text]write("a");
          [>flush]flush();
          ::[>zip]zip();
          [>]helper();
        }
        void h() { using namespace app::log; [>number]write(2); }
    """)


@pytest.mark.parametrize("line", ["struct B : A {};", "std::string name();", "struct B { int size() const; };"])
def test_a_header_is_read_as_cpp_if_it_must_be(line):
    check(f"""
        --- a.h
        struct A {{ void [=run]run(int); void run(); }};
        {line}
        inline void f(A a) {{ a.[>run]run(1); }}
    """)


def test_const_twins_are_only_likely():
    check("""
        --- a.cc
        struct List {
          int [=first]front() const { return 1; }
          int front() { return 1; }
        };
        void f(List list) { list.[~first]front(); }
    """)


def test_tests_see_their_fixture():
    fixture = """
        --- cart.cc
        class CartTest { void [=fill]Fill() {} };
        TEST_F(CartTest, Adds) { [>fill]Fill(); }
        TEST_CASE("adds a line", "[cart]") { CartTest().[>fill]Fill(); }
    """
    check(fixture)
    assert [line.partition(":")[0] for line in outline(fixture)[2:]] == [
        "test test CartTest.Adds",
        "test test adds a line",
    ]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_outline_of_a_header(start, newline):
    source = """class Menu {
         public:
          /// Opens the café.
          explicit Menu(int size);
          ~Menu();
          template <class T> const T& get(int at) const { return items[at]; }
          bool operator==(const Menu& other) const;
          enum class Size { Small };
        };
    """
    assert outline("--- menu.h\n" + start + source.replace("\n", newline)) == [
        "class Menu: class Menu",
        "constructor Menu.Menu: explicit Menu(int size) -- Opens the café.",
        "method Menu.~Menu: ~Menu()",
        "method Menu.get: const T& get(int at) const",
        "method Menu.operator==: bool operator==(const Menu& other) const",
        "enum Menu.Size: enum class Size",
        "variant Menu.Size.Small: Small",
    ]


def test_impact_gives_the_command_that_runs_the_tests(project):
    project.write(
        {"CMakeLists.txt": "", "cart.cc": "int total() {}\n", "cart_test.cc": "TEST(Cart, Adds) { total(); }\n"}
    )
    assert "ctest --test-dir build" in project.run("impact", "total").stdout
