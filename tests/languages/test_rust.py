from tokendiet.core.plugins.testing import check


def test_paths_workspace_crates_and_macro_arguments():
    check("""
        --- core/Cargo.toml
        [package]
        name = "my-core"
        --- core/src/lib.rs
        pub mod parse;
        pub use parse::parse as read;
        pub fn [=top]top() {}
        macro_rules! [=shout]shout { () => {} }
        --- core/src/parse.rs
        pub fn [=parse]parse() {}
        fn write() {}
        mod tests {
            use super::*;
            fn t() {
                assert_eq!(vec![[>parse]parse()], 1);
                crate::[>top]top();
                super::super::[>top]top();
                [>shout]shout!();
                [>]write!(f, "");
                serde::[>]parse();
            }
        }
        --- app/src/main.rs
        use my_core::{self as c, parse::{self}};
        fn main() {
            c::[>parse]read();
            parse::[>parse]parse();
            my_core::[>top]top();
        }
    """)


def test_types_through_wrappers_patterns_and_traits():
    check("""
        --- src/lib.rs
        struct Leaf;
        impl Leaf { fn new() -> Self { Leaf } fn [=size]size(&self) {} }
        trait Visit { fn [=visit]visit(&self); fn [=default]done(&self) {} }
        impl Visit for Leaf { fn [=own]visit(&self) {} }
        enum Node { One(Box<Leaf>), Many { leaves: Vec<Leaf> } }
        fn load() -> Result<Option<Leaf>, ()> {}
        fn run<V>(node: &Node, visitor: V) where V: Visit {
            Leaf::new().[>own]visit();
            Leaf::new().[>default]done();
            visitor.[>visit]visit();
            if let Some(leaf) = load()? { leaf.[>size]size(); }
            match node {
                Node::One(ref leaf) => leaf.[>size]size(),
                Node::Many { leaves } => leaves.iter().for_each(|leaf| leaf.[>size]size()),
            }
        }
    """)


def test_a_macros_body_is_code():
    check("""
        --- lib.rs
        struct Fat<const N: usize>;
        fn [=log]log() {}
        macro_rules! fat {
            ($n:expr) => {
                impl Fat<$n> { fn [=new]new() { [>log]log() } }
            };
        }
        fn main() { Fat::<2>::[>new]new() }
    """)


def test_blocks_for_different_arguments_forwarding_pointers_and_a_module_named_build():
    check("""
        --- Cargo.toml
        [package]
        name = "a"
        --- src/main.rs
        mod build;
        fn [=open]open() {}
        struct Slim<const N: usize>;
        impl Slim<1> { fn one(&self) {} }
        impl Slim<2> {
            fn [=two]one(&self) {}
            fn all(&self) { self.[>two]one() }
        }
        trait Find { fn [=find]find(&self); }
        impl<A: Find> Find for &A {
            fn find(&self) { (**self).[>find]find() }
        }
        #[cfg(not(feature = "fast"))]
        fn imp() {}
        #[cfg(feature = "fast")]
        fn [=imp]imp() {}
        fn main() { [>imp]imp() }
        --- src/build.rs
        fn run() { crate::[>open]open() }
    """)


def test_an_import_goes_through_a_module_that_shares_its_name_with_a_function():
    check("""
        --- src/lib.rs
        mod table;
        mod user;
        pub fn table() {}
        --- src/table.rs
        pub struct Row;
        impl Row { pub fn [=len]len(&self) {} }
        pub type Rows = Vec<Row>;
        --- src/user.rs
        use crate::table::Rows;
        fn run(rows: Rows) { rows.iter().for_each(|row| row.[>len]len()); }
    """)


def test_a_wildcard_takes_up_a_position_in_a_pattern():
    check("""
        --- lib.rs
        struct Row;
        impl Row { fn [=len]len(&self) {} }
        enum Change { Move(String, Row) }
        fn run(rows: HashMap<String, Row>, change: Change) {
            for (_, row) in rows.iter() { row.[>len]len(); }
            if let Change::Move(_, row) = change { row.[>len]len(); }
        }
    """)
