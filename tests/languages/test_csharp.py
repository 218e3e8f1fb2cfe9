import pytest

from tokendiet.core.plugins.testing import check, outline


def test_namespaces_usings_and_injected_fields():
    check("""
        --- Core/Core.csproj
        --- Core/Store.cs
        namespace Shop.Data;
        public interface [=store]IStore { Order [=load]Load(int id); }
        public class [=order]Order { public void [=ship]Ship() {} public int [=count]Count { get; set; } }
        --- Core/Money.cs
        namespace Shop.Util { public static class Money { public static int [=round]Round(int n) => n; } }
        --- Core/Till.cs
        namespace Shop;
        using Util;
        class Till { int Total() => Money.[>round]Round(1); }
        --- App/App.csproj
        <Project><ItemGroup><Using Include="Shop.Util" /></ItemGroup></Project>
        --- App/GlobalUsings.cs
        global using Shop.Data;
        --- App/Service.cs
        using Purchase = Shop.Data.Order;
        using static Shop.Util.Money;
        namespace App;
        class Service([>store]IStore store, HttpClient client) {
            Order Order { get; } = new();
            void Run(Purchase purchase, object any) {
                store?.[>load]Load(1)!.[>ship]Ship();
                purchase.[>ship]Ship();
                Order.[>ship]Ship();
                Money.[>round]Round(1);
                [>round]Round(2);
                if (any is Order found) found.[>ship]Ship();
                var made = new Shop.Data.[>order]Order {
                    [>count]Count = 1 };
                Order other = [>order]new();
                client.[>]Load(1);
            }
        }
    """)


def test_values_pass_through_linq_tasks_and_dictionaries():
    check("""
        --- A.cs
        record Line(Item [=item]Item);
        class Item { public void [=use]Use() {} }
        class A {
            Task<List<Line>> Load() => null;
            T Get<T>() => default;
            static bool [=check]Check(Line line) => true;
            async Task Run(Dictionary<string, Item> items) {
                var lines = await Load().ConfigureAwait(false);
                lines.Where([>check]Check).Select(line => line.[>item]Item).First().[>use]Use();
                foreach (var (name, item) in items) item.[>use]Use();
                if (items.TryGetValue("a", out var found)) found.[>use]Use();
                items["a"].[>use]Use();
                this.Get<Item>().[>use]Use();
            }
        }
    """)


def test_extension_methods():
    check("""
        --- Extensions.cs
        static class Extensions {
            public static T [=pick]Pick<T>(this IEnumerable<T> items) => default;
            public static void [=add]AddShop(this IServiceCollection services) {}
            public static void [=print]Print(this Item item) { [>own]Use(); }
            static void [=own]Use() {}
        }
        --- A.cs
        class Item { public void [=use]Use() {} }
        class A {
            void Run(List<Item> items, IServiceCollection services, Builder builder) {
                items.[>pick]Pick().[>use]Use();
                items[0].[>print]Print();
                Extensions.[>print]Print(items[0]);
                services.[>add]AddShop();
                builder.Services.[~add]AddShop();
            }
        }
    """)


def test_partial_classes_generic_arity_and_overloads():
    check("""
        --- Plain.cs
        interface [=plain]IRule { void [=reset]Reset(); }
        partial class Rules { void [=text]Add(string text) {} }
        --- Generic.cs
        interface [=generic]IRule<T> : [>plain]IRule { T Value { get; } }
        partial class Rules : [>generic]IRule<int> {
            void [=number]Add(long number) {}
            void [=many]Add(params Rules[] more) {}
            void When(Func<int, bool> test) {}
            void [=pair]When(Func<int, Rules, bool> test) {}
            void Run(IRule<Rules> rule) {
                [>pair]When((n, rules) => true);
                rule.[>reset]Reset();
                rule.Value.[>text]Add("a");
                [>number]Add(1);
                [>many]Add(this, this);
            }
        }
    """)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_outline(start, newline):
    source = """namespace Shop;
        /// <summary>
        /// Runs the café.
        /// </summary>
        [Serializable]
        public class Menu<T> : Base {
            public int Size => 1;
            void Open()
        #if MODERN
            { }
        #else
            ;
        #endif
            [Fact]
            public void Adds(int count = 1) { }
        }
    """
    assert outline("--- Menu.cs\n" + start + source.replace("\n", newline)) == [
        "class Menu: public class Menu<T> : Base -- Runs the café.",
        "method Menu.Size: public int Size",
        "method Menu.Open: void Open() #if MODERN",
        "test method Menu.Adds: public void Adds(int count = 1)",
    ]


def test_impact_gives_the_command_that_runs_the_tests(project):
    project.write(
        {
            "Shop/Cart.cs": "class Cart { public static void Total() {} }\n",
            "Shop.Tests/Shop.Tests.csproj": "<Project/>\n",
            "Shop.Tests/Sums.cs": "class Sums {\n  [Fact] void Adds() { Cart.Total(); }\n}\n",
        }
    )
    command = "dotnet test Shop.Tests/Shop.Tests.csproj --filter 'FullyQualifiedName~Sums.Adds'"
    assert command in project.run("impact", "Total").stdout
