from tokendiet.core.plugins.testing import check

CARGO = """
        --- Cargo.toml
        [package]
        name = "shop"
"""


def test_the_value_of_a_macro():
    check("""
        --- lib.rs
        struct Cart;
        impl Cart { fn new() -> Cart { Cart } fn [=total]total(&self) {} fn copy(&self) -> Cart { Cart } }
        struct Order;
        impl Order { fn total(&self) {} }
        fn load() -> Result<Cart, ()> {}
        macro_rules! cart { ($($item:expr),*) => {{ let cart = $crate::Cart::new(); $(cart.add($item);)* cart }}; }
        macro_rules! attempt { ($result:expr) => { match $result { Ok(value) => value, Err(e) => return Err(e) } }; }
        macro_rules! copied { ($cart:ident) => ($cart.copy()); }
        macro_rules! forever { ($value:expr) => { forever!($value) }; }
        fn run(cart: Cart) {
            cart![1, 2].[>total]total();
            attempt!(load()).[>total]total();
            copied!(cart).[>total]total();
            vec![cart][0].[>total]total();
            forever!(cart);
        }
    """)


def test_a_macro_adds_methods_to_the_types_that_it_is_given():
    check("""
        --- lib.rs
        struct CartId(u32);
        struct OrderId(u32);
        struct Overflow;
        impl Overflow { fn [=attempted]attempted(&self) {} }
        struct Other;
        impl Other { fn get(&self) {} fn attempted(&self) {} }
        impl OrderId { fn [=order]owner(&self) {} }
        impl CartId { fn owner(&self) {} }
        macro_rules! id_methods {
            ($name:ident, $error:ty) => {
                impl $name {
                    fn [=new]new() -> Result<$name, $error> {}
                    fn [=get]get(&self) {}
                }
            };
        }
        id_methods!(CartId, Overflow);
        id_methods!(OrderId, Overflow);
        trait Width { fn width(&self); }
        macro_rules! widths { ($($number:ty)*) => { $(impl Width for $number { fn [=width]width(&self) {} })* } }
        widths!(u8 u16);
        fn run(cart: CartId, count: u16) {
            cart.[>get]get();
            OrderId::[>new]new().unwrap().[>order]owner();
            OrderId::new().unwrap_err().[>attempted]attempted();
            count.[>width]width();
        }
    """)


def test_a_macro_of_another_file_defines_a_type():
    check(f"""{CARGO}
        --- src/macros.rs
        macro_rules! section {{
            ($name:ident) => {{
                pub struct $name<W>(W);
                impl<W> $name<W> {{ fn [=offset]offset(&self) {{}} }}
                impl<W> Deref for $name<W> {{ type Target = W; fn deref(&self) -> &W {{ &self.0 }} }}
            }};
        }}
        macro_rules! mention {{ ($name:ident) => {{}}; }}
        --- src/file.rs
        pub struct File;
        impl File {{ pub fn [=write]write(&self) {{}} fn offset(&self) {{}} }}
        --- src/lib.rs
        mod file;
        use file::*;
        section!(Lines);
        section!(Names);
        mention!(File);
        impl<W> Lines<W> {{ fn count(&self) {{}} }}
        impl<W> Names<W> {{ fn [=count]count(&self) {{}} }}
        fn run(names: Names<File>) {{
            names.[>offset]offset();
            names.[>count]count();
            names.[>write]write();
        }}
    """)


def test_functions_that_an_invocation_names_or_brings():
    check("""
        --- lib.rs
        struct Money;
        impl Money { fn [=cents]cents(&self) {} }
        struct Cart;
        impl Cart { fn cents(&self) {} }
        macro_rules! getters { ($($name:ident: $kind:ty),*) => { $(fn $name(&self) -> Money {})* } }
        macro_rules! common { () => { fn [=clear]clear(&self) {} } }
        macro_rules! helpers { () => { fn [=reset]reset() {} } }
        impl Cart {
            getters! {
                [=net]net: u8,
                [=gross]gross: u8
            }
            common!();
        }
        helpers!();
        fn run(cart: Cart) {
            cart.[>net]net();
            cart.[>gross]gross().[>cents]cents();
            cart.[>clear]clear();
            [>reset]reset();
        }
    """)


def test_items_inside_an_invocation_belong_to_the_module():
    check(f"""{CARGO}
        --- src/net.rs
        with_network! {{
            pub struct Socket;
            impl Socket {{ pub fn [=send]send(&self) {{}} }}
        }}
        lazy_static! {{ pub static ref SHARED: Socket = Socket; }}
        cfg_if! {{
            if #[cfg(windows)] {{
                pub fn open() {{}}
            }} else if #[cfg(unix)] {{
                pub fn [=open]open() {{}}
            }} else {{
                pub fn open() {{}}
            }}
        }}
        --- src/lib.rs
        mod net;
        fn run(socket: net::Socket) {{
            socket.[>send]send();
            net::SHARED.[>send]send();
            net::[>open]open();
        }}
    """)


def test_a_file_below_an_inline_module_finds_its_crate():
    check(f"""{CARGO}
        --- src/generated/fold.rs
        fn run() {{ crate::[>open]open(); super::[>help]help(); }}
        --- src/lib.rs
        fn [=open]open() {{}}
        mod generated {{ mod fold; fn [=help]help() {{}} }}
    """)


def test_a_macro_in_a_comment_or_a_string_is_no_macro():
    check("""
        --- lib.rs
        struct Cart;
        impl Cart {
            /// macro_rules! example {
            fn [=total]total(&self, with: (u8, u8)) { let text = "macro_rules! other {"; }
            fn run(&self) { self.[>total]total((1, 2)) }
        }
        macro_rules! cart { () => (Cart) }
        fn run() { cart!().[>total]total((1, 2)) }
    """)


def test_macros_that_are_not_closed_hide_nothing_before_them():
    check("""
        --- lib.rs
        fn [=open]open() {}
        fn run() { [>open]open() }
        macro_rules! broken { ($a:expr) => { $( "never closed
    """)
