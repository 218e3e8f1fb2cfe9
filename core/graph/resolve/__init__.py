"""Name and type resolution: from a reference's expression to the definitions that it means, in every language.

Extraction has already replaced each local variable by what it was bound to, so in `cart = load(); cart.total()` the
second call arrives as `Call(Member(Call(Name("load")), "total"))`. The resolver is a lazy abstract interpreter of such
expressions. It evaluates one only when asked, to a value of `values.py`, by that expression's rule in `rules.py`:

    Name("load")          Named(load)         names.py: scopes, then imports.py, wildcards.py and namespaces.py
    Call(...)             Instance(Cart)      callees.py and calls.py, with overloads.py and type_arguments.py
    Member(..., "total")  Named(Cart.total)   members.py by the kind of receiver, then class_members.py along mro.py

`Resolver.evaluate` says what an expression refers to, and `Resolver.infer` what its value is: for the name of a
variable, the one gives the variable and the other what it holds. `references.py` turns the former into the targets of
edges, each with a confidence. Where a receiver's type is unknown, it asks `guesses.py`. The frameworks in use
may add members and types (`framework_members.py`). Where a type's extensions implement traits, `impls.py` and
`trait_scope.py` choose among them, and `macros.py` adds what macros generate.

Three things hold throughout:

- Nothing is an error. What cannot be worked out is None, and what the repository does not define is `External`. They
  differ in the end: a method call on None may mean any method of that name, and one on an `External` means none.
- No rule names a language. Where languages differ, a rule reads a flag of the pack's `Semantics`.
- No result depends on what was asked before, even in code that is circular. `cycle_cache.py` sees to that.

Some words have one meaning here:

    unit       a source file with its facts
    symbol     a definition
    library    a pack's prelude, which is a stub of the language's standard library; unlike externals, it has types
    foreign    external, or the library's
    hidden     a definition that resolution needs but no answer shows, such as an anonymous class
    extension  a block that adds members to a class from outside it, such as Rust's `impl`
    part       one declaration or extension of a class (`class_parts.py`)
    receiver   the value whose member is looked up
    owner      the part that declares a member, with its type arguments
    origin     the file that a lookup is made from
    want       what a name's place asks for: a value, a type, a callee or an import (`wants.py`)
"""
