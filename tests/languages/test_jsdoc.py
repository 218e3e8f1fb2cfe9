import pytest

from tokendiet.core.plugins.testing import check, outline

# Two classes have each method, so no edge to one can come from its name alone.
SHOP = """
    --- shop.js
    class Cart {
        [=total]total() {}
    }
    class Order {
        [=order]total() {}
    }
    module.exports = { Cart, Order };
"""


def test_parameters_results_and_variables():
    check(f"""{SHOP}
    --- main.js
    const {{ Cart, Order }} = require("./shop");
    /**
     * @param {{Cart}} cart - the cart
     * @param {{?Order}} [order=null]
     * @param {{Cart | Order | undefined}} either
     * @param {{...Cart}} rest
     * @returns {{Order}}
     */
    // eslint-disable-next-line
    function pay(cart, order, either, ...rest) {{
        cart.[>total]total();
        order.[>order]total();
        either.[>total,order]total();
        rest[0].[>total]total();
    }}
    pay().[>order]total();
    /** @type {{Cart}} */
    let current;
    current.[>total]total();
    exports.each = (/** @type {{Order=}} */ one) => one.[>order]total();
    const sum = (found) => /** @type {{!Cart}} */ (found).[>total]total();
    """)


def test_arrays_promises_and_maps():
    check(f"""{SHOP}
    --- main.js
    const {{ Cart, Order }} = require("./shop");
    /**
     * @param {{Cart[]}} carts
     * @param {{Array.<Order>}} orders
     * @param {{Map<string,
     *     Cart>}} byName
     * @param {{Object<string, Order>}} byId
     * @return {{Promise<Cart>}}
     */
    const load = async (carts, orders, byName, byId) => {{
        carts.forEach((cart) => cart.[>total]total());
        for (const order of orders) order.[>order]total();
        byName.get("a").[>total]total();
        byId[1].[>order]total();
        (await load()).[>total]total();
    }};
    """)


def test_types_are_imported_defined_and_exported_in_comments():
    check(f"""{SHOP}
    --- types.js
    /** @typedef {{import("./shop").Cart}} Cart */
    /**
     * @typedef {{Object}} Sale
     * @property {{Cart}} default
     * @property {{import("./shop").Order}} [order]
     */
    /** @typedef {{{{ cart: Cart }}}} Pair */
    /**
     * @callback Visit
     * @param {{number}} count
     * @param {{Cart}} cart
     * @returns {{Sale}}
     */
    --- main.js
    /** @import {{ Sale, Visit }} from "./types" */
    /**
     * @param {{Sale}} sale
     * @param {{import("./types").Pair}} pair
     * @param {{Visit}} visit
     */
    export function each(sale, {{ cart }}, visit) {{
        sale.default.[>total]total();
        cart.[>total]total();
        visit().order.[>order]total();
    }}
    each(null, null, (count, cart) => cart.[>total]total());
    /** @type {{Visit}} */
    const show = (count, cart) => cart.[>total]total();
    """)


def test_fields_receivers_and_the_parts_of_a_parameter():
    check(f"""{SHOP}
    --- main.js
    import {{ Cart, Order }} from "./shop";
    class Till {{
        /** @type {{Order}} */
        last;
        /**
         * @param {{object}} options
         * @param {{Cart}} options.cart
         * @param {{Order}} order
         */
        constructor(options, order) {{
            /** @type {{Cart | null}} */
            this.open = null;
            options.cart.[>total]total();
            order.[>order]total();
        }}
        close() {{
            this.open.[>total]total();
            this.last.[>order]total();
        }}
    }}
    /** @this {{Cart}} */
    function sum() {{ this.[>total]total(); }}
    """)


def test_type_parameters_and_supertypes():
    check(f"""{SHOP}
    --- main.js
    const {{ Cart, Order }} = require("./shop");
    /**
     * @template K, T
     * @param {{T[]}} items
     * @returns {{T}}
     */
    function first(items) {{}}
    first([new Cart()]).[>total]total();
    /** @template {{Order}} T */
    class Box {{
        /** @returns {{T}} */
        take() {{ this.take().[>order]total(); }}
    }}
    /** @extends {{Box<Cart>}} */
    class Basket extends Box {{}}
    new Basket().take().[>total]total();
    """)


def test_a_type_that_says_nothing_leaves_inference_and_guesses_alone():
    check("""
        --- main.js
        class Cart { [=add]addUp() {} }
        /**
         * @param {Object} one
         * @param {NeverImported[]} many
         * @param {Date} when
         * @returns {*}
         */
        function make(one, many, when) {
            one.[~add]addUp();
            many[0].[~add]addUp();
            when.[>]addUp();
            return new Cart();
        }
        make().[>add]addUp();
    """)


def test_a_type_does_not_hide_the_module_of_its_name():
    check("""
        --- prices.js
        /** @typedef {Map<string, number>} Prices */
        module.exports.[=load]load = () => {};
        module.exports.reload = () => module.exports.[>load]load();
        --- main.js
        const Prices = require("./prices");
        /** @typedef {import("./prices").Prices} Prices */
        Prices.[>load]load();
    """)


def test_a_class_that_is_assigned_to_another_is_its_member():
    check("""
        --- main.js
        class Cart {}
        Cart.[=line]Line = class CartLine { [=price]price() {} };
        const line = new Cart.[>line]Line();
        line.[>price]price();
    """)


def test_defined_types_are_listed_and_imported_ones_are_not():
    entries = outline("""
        --- main.js
        /** @typedef {import("./shop").Cart} Cart */

        /**
         * A finished cart.
         * @typedef {Object} Sale
         * @property {Cart} cart what was bought
         */
        const text = `/** @typedef {string} InText */`;
    """)
    assert entries[:1] == ["interface Sale: typedef {Object} Sale -- A finished cart."]
    assert sorted(entry.partition(":")[0] for entry in entries[1:]) == ["constant text", "field Sale.cart"]


@pytest.mark.parametrize(
    "tag",
    [
        "@param {Array<} other",
        "@param {function(string, ?): void} other",
        "@param {{unclosed other",
        "@param {'} other",
        "@param {`} other",
        "@param {a /* b} other",
        "@param {(((} other",
        "@param {} other",
        "@param {Cart} größe",
        "@returns {other is Cart}",
        "@template",
        "@import { from",
    ],
)
def test_a_broken_tag_spoils_no_other_comment(tag):
    check(f"""{SHOP}
    --- main.js
    const {{ Cart }} = require("./shop");
    /** {tag} */
    function broken(other) {{}}
    /** @param {{Cart}} cart */
    function pay(cart) {{ cart.[>total]total(); }}
    """)
