import pytest

from tokendiet.core.plugins.testing import check, outline

SHOP = """
    --- lib/shop.rb
    # Café
    module Shop
      def self.[=open]open_shop = Cart.new;
    end
    --- lib/shop/cart.rb
    module Shop
      class [=cart]Cart
        attr_accessor :[=line]line
        def initialize = @line = Line.new;
        def [=total]total
          é = [>line]line;
          é.[>price]price;
          self.[>line]line = 1;
          "text".[>]price;
        end
      end
    end
    --- lib/shop/line.rb
    class Shop::Line
      def [=price]price; end
    end
    --- lib/more.rb
    module Shop
      class Cart
        def [=more]more = [>total]total;
      end
    end
    --- main.rb
    Shop.[>open]open_shop
      .[>more]more;
    ::Shop::Cart.new.line.[>price]price;
    Net::HTTP.new.[>]total;
"""


@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_nesting_reopened_classes_accessors_and_bare_calls(start, newline):
    check(SHOP.replace("# Café", start + "# Café").replace(";\n", newline))


def test_a_class_and_its_instances_have_different_methods():
    check("""
        --- job.rb
        class Job
          def [=run]run = self.class.[>start]run
          def self.[=start]run
            new.[>run]run
            [>setting]setting
          end
          def name; end
          def setting; end
          class << self
            def [=setting]setting = self.[>start]run
          end
        end
        Job.[>start]run
        Job.new.[>run]run
        Job.[>]name
    """)


def test_mixins_locals_and_symbols():
    check("""
        --- a.rb
        module Logging
          def [=log]log = [~prefix]log_prefix
        end
        class Base
          def log; end
          def [=save]save; end
        end
        Point = Struct.new(:[=x]x) do
          def [=far]far? = [>x]x > 1
        end
        class Job < Base
          include Logging
          before_action :[>save]save
          def [=prefix]log_prefix; end
          def run(items)
            [>log]log
            Point.new(1).send(:[>x]x)
            items.each { |save| [>]save }
          end
        end
    """)


def test_tests_see_what_their_helper_includes_and_nothing_sees_benchmarks():
    check("""
        --- lib/shop.rb
        module Shop
          class [=cart]Cart; end
        end
        --- benchmark/speed.rb
        class Cart; end
        --- test/helper.rb
        include Shop
        --- test/cart_test.rb
        [>cart]Cart.new
    """)


def test_a_receiver_that_is_named_after_a_class_likely_is_one():
    check("""
        --- a.rb
        class OrderLine
          def [=price]price; end
        end
        class Coupon
          def price; end
        end
        --- b.rb
        class Receipt
          def total = @order_line.[~price]price
          def other = @thing.[>]price
        end
    """)


def test_delegation_is_not_recursion():
    check("""
        --- lock.rb
        class Lock
          def initialize(mutex) = @mutex = mutex
          def unlock = @mutex.[>]unlock
        end
    """)


def test_outline():
    assert outline("""
        --- lib/cart.rb
        # Holds lines.
        class Cart < Base
          LIMIT = 3
          attr_reader :lines
          # Adds one.
          def add(line, at: 0)
            @lines = [line]
          end
        end
        --- spec/cart_spec.rb
        describe Cart do
          it "adds" do
          end
        end
    """) == [
        "class Cart: class Cart < Base -- Holds lines.",
        "constant Cart.LIMIT: LIMIT = 3",
        "method Cart.lines: attr_reader :lines",
        "method Cart.add: def add(line, at: 0) -- Adds one.",
        "field Cart.@lines: @lines = [line]",
        'test test adds: it "adds"',
    ]


def test_impact_gives_the_commands_that_run_the_tests(project):
    project.write(
        {
            "Gemfile": "",
            "lib/cart.rb": "class Cart\n  def total; end\nend",
            "spec/cart_spec.rb": 'it "sums" do\n  Cart.new.total\nend',
            "test/cart_test.rb": "class CartTest\n  def test_total = Cart.new.total\nend",
        }
    )
    reply = project.run("impact", "total").stdout
    assert "bundle exec rspec ./spec/cart_spec.rb" in reply
    assert "bundle exec ruby -Ilib -Itest -e 'ARGV.each { |file| require file }' ./test/cart_test.rb" in reply
