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
