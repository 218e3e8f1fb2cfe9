from tokendiet.core.plugins.testing import check


def test_written_type_arguments_choose_and_give_types():
    check("""
        --- A.cs
        class Cart { public void [=pay]Pay() {} }
        class Line {}
        class Store {
            void [=plain]Load(string name) {}
            void [=one]Load<T>(string name) {}
            void [=two]Load<T, U>(string name) {}
            void Each<T>(Action<T> visit) {}
            void [=carts]Scan<T>() where T : Cart {}
            void [=lines]Scan<T>(int depth = 0) where T : Line {}
            void Run() {
                [>plain]Load("a");
                [>one]Load<Cart>("a");
                [>two]Load<Cart, Line>("a");
                Each<Cart>(cart => cart.[>pay]Pay());
                [>carts]Scan<Cart>();
                [>lines]Scan<Line>();
            }
        }
    """)


def test_named_and_by_reference_arguments():
    check("""
        --- A.cs
        struct Slice {}
        class Writer {
            void [=reference]Write(ref Slice slice) {}
            void [=value]Write(Slice slice) {}
            void [=padded]Pad(int width = 0, bool left = false) {}
            void [=filled]Pad(bool fill) {}
            void Run(Slice slice) {
                [>value]Write(slice);
                [>reference]Write(ref slice);
                [>padded]Pad(left: true);
                [>filled]Pad(fill: true);
            }
        }
    """)


def test_arrays_type_arguments_and_conversions():
    check("""
        --- A.cs
        class Money { public static implicit operator Money(int cents) => null; }
        class Cart {}
        class Log {
            void [=generic]Add<T>(T value) {}
            void [=spread]Add(params object[] values) {}
            void [=carts]All(IEnumerable<Cart> carts) {}
            void [=sums]All(IEnumerable<Money> sums) {}
            void Pay(Cart cart) {}
            void [=money]Pay(Money sum) {}
            void Text(char letter) {}
            void [=span]Text(ReadOnlySpan<char> letters) {}
            void Size(Int32 size) {}
            void [=long]Size(Int64 size) {}
            void Run(object[] values, List<Money> sums) {
                [>generic]Add("a");
                [>spread]Add(values);
                [>sums]All(sums);
                [>carts]All(new Cart[2]);
                [>money]Pay(3);
                [>span]Text("a");
                [>long]Size(1L);
            }
        }
    """)


def test_what_a_lambda_returns_chooses():
    check("""
        --- A.cs
        class Policy {
            void [=action]Run(Action work) {}
            T [=result]Run<T>(Func<T> work) => default;
            Task<T> [=later]Run<T>(Func<Task<T>> work) => default;
            void Clear() {}
            void Use() {
                [>action]Run(() => { Clear(); });
                [>action]Run(() => Clear());
                [>result]Run(() => 1);
                [~later]Run(async () => 1);
            }
        }
    """)


def test_a_member_of_an_external_type_is_no_mismatch():
    check("""
        --- A.cs
        class Clock {
            void [=seconds]Wait(int seconds) {}
            void [=span]Wait(TimeSpan time) {}
            void Save(string path) {}
            void [=stream]Save(Stream stream) {}
            void Run(FileStream file) {
                [~span]Wait(TimeSpan.FromSeconds(1));
                [~seconds]Wait(int.MaxValue);
                [>stream]Save(file);
            }
        }
    """)


def test_extension_methods_need_a_using_and_give_way_to_members():
    check("""
        --- Directory.Build.targets
        <Project><ItemGroup><Using Include="Shop.Everywhere" /></ItemGroup></Project>
        --- App/App.csproj
        --- App/Cart.cs
        namespace Shop;
        public class Cart { public bool Open { get; set; } public void [=member]Add(object item) {} }
        public class Box<T> {}
        --- App/More.cs
        namespace Shop.More {
            static class Extensions {
                public static void Add(this Cart cart, string item) {}
                public static void [=twice]Add(this Cart cart, string item, int count) {}
                public static void [=open]Open(this Cart cart, bool open) {}
                public static void [=numbers]Sum(this Box<int> box) {}
                public static void [=texts]Sum(this Box<string> box) {}
                public static T [=any]Logged<T>(this T value) => value;
            }
        }
        namespace Shop.Unused { static class Others { public static void Sum(this Box<string> box) {} } }
        namespace Shop.Everywhere { static class Global { public static void [=global]Show(this Cart cart) {} } }
        --- App/Run.cs
        using Shop.More;
        namespace Shop.Pages;
        class Page {
            void Run(Cart cart, Box<string> box) {
                cart.[>member]Add("a");
                cart.[>twice]Add("a", 2);
                Extensions.[>twice]Add(cart, "a", 2);
                cart.[>open]Open(true);
                box.[>texts]Sum();
                cart.[>any]Logged().[>global]Show();
            }
        }
    """)


def test_a_member_of_the_library_comes_before_an_extension_like_it():
    check("""
        --- A.cs
        static class Extensions {
            public static bool IsAssignableFrom(this Type type, Type other) => true;
            public static bool [=many]IsAssignableFrom(this Type type, Type[] others) => true;
        }
        class Page {
            void Run(Type type, Type[] all) {
                type.[>]IsAssignableFrom(type);
                type.[>many]IsAssignableFrom(all);
            }
        }
    """)


def test_assignments_and_initializers_give_lambdas_their_types():
    check("""
        --- A.cs
        class Cart { public void [=pay]Pay() {} }
        class Rules { public void Add(Action<Cart> rule) {} }
        class Page {
            public Action<Cart> OnPaid;
            Cart held;
            void Run(Page page) {
                page.OnPaid = cart => cart.[>pay]Pay();
                var other = new Page { OnPaid = cart => cart.[>pay]Pay() };
                var rules = new Rules { cart => cart.[>pay]Pay() };
                Action<Cart>[] all = [cart => cart.[>pay]Pay()];
                held = [>]new();
            }
        }
    """)


def test_static_members_of_classes_that_differ_in_arity():
    check("""
        --- A.cs
        class Pipe<T> { public static Pipe<T> Empty; public void [=generic]Run() {} }
        class Pipe { public static Pipe Empty; public void [=plain]Run() {} }
        class Page {
            void Run() {
                Pipe.Empty.[>plain]Run();
                Pipe<int>.Empty.[>generic]Run();
            }
        }
    """)


def test_private_members_and_explicit_implementations_lose():
    check("""
        --- Console.cs
        interface IKeys {}
        class Keys : IKeys { public void [=push]Push() {} }
        class Terminal : ITerminal {
            IKeys ITerminal.Input => Input;
            public Keys Input => new Keys();
            private void Send(string text) {}
            public void [=send]Send(object any) {}
        }
        --- Page.cs
        class Page {
            void Run(Terminal terminal) {
                terminal.Input.[>push]Push();
                terminal.[>send]Send("a");
            }
        }
    """)


def test_code_for_older_frameworks_is_only_a_name_match():
    check("""
        --- Old.cs
        #if !NET8_0_OR_GREATER
        static class Guard { public static void [=old]Check() {} }
        #endif
        static class Text {
        #if NETFRAMEWORK
            public static void Cut(string text) {}
        #elif NETSTANDARD2_0 && FAST
            public static void Cut(string text) {}
        #else
            public static void [=new]Cut(string text) {}
        #endif
        #if OWN_SYMBOL
            public static void [=own]Join() {}
        #endif
        }
        --- Page.cs
        class Page {
            void Run() {
                Guard.[?old]Check();
                Text.[>new]Cut("a");
                Text.[>own]Join();
            }
        }
    """)
