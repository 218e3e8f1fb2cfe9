import pytest

from tokendiet.core.plugins.testing import check, outline

SHOP = r"""
    --- src/Shop/Order.php
    <?php
    namespace App\Shop;
    // Café
    interface Store { public function [=find]find(): ?Order; }
    class [=order]Order {
        const [=limit]LIMIT = 3;
        public function [=pay]pay(): static { return $this; }
        public static function [=of]of(): self { return new self(); }
    }
    function [=total]total() {}
    --- src/Web/Page.php
    <?php
    namespace App\Web;
    use App\Shop;
    use App\Shop\{Store, Order as Sale};
    use function App\Shop\total;
    use Vendor\Order;
    class Page {
        public function __construct(private Store $store) {}
        public function show(Order $foreign) {
            $é = $this->store->[>find]find();
            $é?->[>pay]pay();
            Sale::[>of]of()->pay()
                ->[>pay]pay();
            new \App\Shop\[>order]Order();
            Shop\Order::[>limit]LIMIT;
            [>total]total();
            $foreign->[>]pay();
            new \[>]Order();
        }
    }
"""


@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_namespaces_imports_injected_fields_and_chains(start, newline):
    check(SHOP.replace("<?php", start + "<?php").replace(";\n", ";" + newline))


def test_traits_come_before_parents_and_interfaces():
    check("""
        --- a.php
        <?php
        interface Logs { function log(); }
        trait Logging { function [=log]log() {} }
        class Base { function log() {} function [=base]run() {} static function [=make]make() {} }
        class Job extends Base implements Logs {
            use Logging;
            private $[=field]run;
            function [=run]run() {
                $this->[>log]log();
                parent::[>base]run();
                static::[>make]make();
                $this->[>field]run;
                array_map([$this, '[>run]run'], []);
                $this->[>run]run(...);
                [>]run();
            }
        }
    """)


def test_types_from_doc_comments_assignments_and_tests():
    check("""
        --- a.php
        <?php
        class Line { function [=add]add() {} }
        class Other { function add() {} }
        class Cart {
            /** @var Line[] */
            private $lines;
            private $first;
            /**
             * @param array<string, Line> $more
             * @param Line|null $one
             * @return $this
             */
            function [=fill]fill(array $more, $one, $any) {
                $this->first = new Line();
                foreach ($more as $key => $line) { $line->[>add]add(); }
                $one->[>add]add();
                $this->lines[0]->[>add]add();
                $this->first->[>add]add();
                /** @var Line $found */
                $found = find();
                $found->[>add]add();
                if ($any instanceof Line) { $any->[>add]add(); }
                $any->[>]add();
            }
        }
        $cart = (new Cart())->fill([], null, 1);
        $cart->[>fill]fill();
    """)


def test_calls_on_a_templates_variables_are_kept_as_name_matches():
    check("""
        --- Cart.php
        <?php class Cart { function [=total]total() {} }
        --- cart.phtml
        <p><?= $cart->[?total]total() ?></p>
    """)


def test_outline():
    assert outline("""
        --- src/Suit.php
        <?php
        /**
         * A suit of cards.
         */
        #[Stored('suits')]
        enum Suit: string {
            case Hearts = 'H';
            public function label(int $width = 1): string { return ''; }
        }
        --- tests/SuitTest.php
        <?php
        it('has a label', function () {});
    """) == [
        "enum Suit: enum Suit: string -- A suit of cards.",
        "variant Suit.Hearts: case Hearts = 'H'",
        "method Suit.label: public function label(int $width = 1): string",
        "test test has a label: it('has a label'",
    ]


def test_impact_gives_the_command_that_runs_the_tests(project):
    project.write(
        {
            "src/Cart.php": "<?php class Cart { function total() {} }",
            "tests/CartTest.php": "<?php class CartTest {\n function testTotal(Cart $c) { $c->total(); }\n}",
        }
    )
    assert (
        r"vendor/bin/phpunit '--filter=/::(testTotal)\b/' ./tests/CartTest.php" in project.run("impact", "total").stdout
    )
