from tokendiet.core.plugins.testing import check


def test_the_arguments_choose_among_impls():
    check("""
        --- lib.rs
        struct Cents;
        struct Money;
        impl From<u8> for Money { fn [=byte]from(value: u8) -> Money { Self::[>wide]from(value as u64) } }
        impl From<u64> for Money { fn [=wide]from(value: u64) -> Money {} }
        impl From<Cents> for Money { fn [=owned]from(value: Cents) -> Money {} }
        impl From<&Cents> for Money { fn [=lent]from(value: &Cents) -> Money {} }
        impl From<Money> for u64 { fn [=back]from(value: Money) -> u64 {} }
        fn run(cents: Cents, money: Money, byte: u8) {
            Money::[>byte]from(byte);
            Money::[>wide]from(3u64);
            Money::[~lent]from(&cents);
            Money::[~owned]from(cents);
            u64::[>back]from(money);
            u64::[>]from(byte);
        }
    """)


def test_the_receiver_chooses_among_impls():
    check("""
        --- lib.rs
        struct Lanes<const N: usize>;
        impl Lanes<8> { fn scan(&self) {} }
        impl Lanes<16> { fn [=wide]scan(&self) {} }
        struct Money;
        trait Round { fn round(&self); }
        impl Round for Money { fn round(&self) {} }
        impl Money { fn [=inherent]round(&self) {} }
        impl Neg for Money { fn [=owned]neg(self) {} }
        impl Neg for &Money { fn [=lent]neg(self) {} }
        impl Round for Arc<dyn Round> { fn [=shared]round(&self) {} }
        fn run(lanes: Lanes<16>, money: Money, lent: &Money, one: Arc<Money>, any: Arc<dyn Round>) {
            lanes.[>wide]scan();
            Lanes::<16>::[>wide]scan(&lanes);
            money.[>inherent]round();
            money.[~owned]neg();
            lent.[~lent]neg();
            one.[>inherent]round();
            any.[>shared]round();
        }
    """)


def test_a_traits_path_means_the_impl_for_the_first_argument_or_the_expected_type():
    check("""
        --- lib.rs
        struct Cart;
        impl Debug for Cart { fn fmt(&self, out: &mut Formatter) {} }
        impl fmt::Display for Cart { fn [=display]fmt(&self, out: &mut Formatter) {} }
        impl Default for Cart { fn [=empty]default() -> Cart {} }
        impl From<u8> for Cart { fn [=from]from(count: u8) -> Cart {} }
        trait Total { fn [=declared]total(&self); }
        impl Total for Cart { fn [=total]total(&self) {} }
        struct Order { cart: Cart }
        fn pay(cart: Cart) {}
        fn run(cart: Cart, other: impl Total) -> Cart {
            fmt::Display::[>display]fmt(&cart, out);
            Total::[>total]total(&cart);
            Total::[>declared]total(&other);
            let first: Cart = From::[>from]from(1);
            pay(Default::[>empty]default());
            let order = Order { cart: Default::[>empty]default() };
            Default::[>empty]default()
        }
    """)


def test_deref_index_operators_and_written_result_types():
    check("""
        --- lib.rs
        struct Cart;
        impl Cart { fn [=cart]size(&self) {} }
        struct Item;
        impl Item { fn [=item]size(&self) {} }
        struct Handle;
        impl Deref for Handle { type Target = Cart; fn deref(&self) -> &Self::Target {} }
        impl Index<usize> for Handle { type Output = Cart; fn index(&self, at: usize) -> &Self::Output {} }
        impl Index<&str> for Handle { type Output = Item; fn index(&self, at: &str) -> &Self::Output {} }
        impl Sub for Cart { type Output = Item; fn sub(self, other: Cart) -> Item {} }
        struct Items;
        impl Iterator for Items { type Item = Item; fn next(&mut self) -> Option<Item> {} }
        fn run(handle: Handle, text: &str, cart: Cart, at: usize, items: Items) {
            handle.[>cart]size();
            handle[at].[>cart]size();
            handle["tea"].[>item]size();
            (cart - cart).[>item]size();
            text.parse::<Cart>()?.[>cart]size();
            text.chars().collect::<Item>().[>item]size();
            items.for_each(|item| item.[>item]size());
        }
    """)


def test_type_arguments_from_constructors_and_closure_bounds():
    check("""
        --- lib.rs
        struct Cart;
        impl Cart { fn [=cart]size(&self) {} }
        struct Item;
        impl Item { fn [=item]size(&self) {} }
        struct Stack<T>(T);
        impl<U> Stack<U> { fn new(first: U) -> Self {} fn top(&self) -> &U {} }
        fn with<T, F>(change: F) -> T where F: Fn(&Cart) -> T {}
        fn make<F: Fn() -> Item>(create: F) { create().[>item]size() }
        fn run(item: Item) {
            Stack::new(item).top().[>item]size();
            with(|cart| cart.[>cart]size());
            with(|_| item).[>item]size();
        }
    """)


def test_blanket_impls_and_traits_that_are_not_imported():
    check("""
        --- Cargo.toml
        [package]
        name = "shop"
        --- src/traits.rs
        pub trait Summary { fn [=tally]tally(self) {} }
        impl<I: Iterator> Summary for I {}
        pub trait Sink { fn write(&self); }
        impl Sink for Vec<u8> { fn [=write]write(&self) {} }
        --- src/with.rs
        use crate::traits::{Sink, Summary};
        fn run(bytes: Vec<u8>) { bytes.iter().[~tally]tally(); bytes.[>write]write(); }
        --- src/lib.rs
        mod traits;
        mod with;
        fn run(bytes: Vec<u8>) { bytes.iter().[>]tally(); bytes.[>]write(); }
    """)


def test_cfg_and_path_attributes_choose_modules_and_methods():
    check("""
        --- Cargo.toml
        [package]
        name = "shop"
        --- src/windows.rs
        pub fn open() {}
        --- src/unix.rs
        pub fn [=open]open() {}
        --- src/lib.rs
        #[cfg(not(any(unix, target_os = "wasi")))]
        #[path = "windows.rs"]
        mod imp;
        #[cfg(unix)]
        #[path = "unix.rs"]
        mod imp;
        struct File;
        #[cfg(all(windows, feature = "fast"))]
        impl File { fn sync(&self) {} fn [=handle]handle(&self) {} }
        #[cfg(target_os = "linux")]
        impl File { fn [=sync]sync(&self) {} }
        fn run(file: File) { imp::[>open]open(); file.[>sync]sync(); file.[>handle]handle(); }
    """)


def test_only_types_with_positional_fields_are_called():
    check("""
        --- lib.rs
        struct Line { price: u8 }
        enum Entry { [=line]Line(u8) }
        impl Entry {
            fn first() { use self::Entry::*; [>line]Line(1); }
        }
    """)
