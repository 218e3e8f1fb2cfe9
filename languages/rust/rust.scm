; Definitions
(function_item name: (identifier) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type (#set! declaration)) @definition.function
((attribute_item (attribute . (_) @_a)) @modifier (#match? @_a "(^|::)(test|bench|rstest)$") (#set! test) (#set! before "function_item"))
; repairs.py renames a `cfg` that does not hold.
((attribute_item (attribute . (identifier) @_a)) @conditional (#any-of? @_a "off" "o") (#set! before))
; A function without `self`, and one that borrows it.
(declaration_list (_ name: (identifier) @name parameters: (parameters) @_p) @definition.function
  (#not-match? @_p "^.\\s*(&\\s*('\\w+\\s+)?)?(mut\\s+)?self\\b") (#set! static))
(function_item name: (_) @name parameters: (parameters . (self_parameter "&")) (#set! borrowed)) @definition.function
(mod_item name: (_) @name body: (_) @body) @definition.namespace
((attribute_item) @modifier (#eq? @modifier "#[cfg(test)]") (#set! test) (#set! before "mod_item"))
[(struct_item name: (_) @name body: (field_declaration_list)? @body) (union_item name: (_) @name body: (_) @body)] @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(enum_variant name: (_) @name) @definition.variant
(trait_item name: (_) @name bounds: (_)? @supertypes body: (_) @body) @definition.trait
(impl_item trait: (_)? @supertype type: (_) @owner) @definition.extension
(impl_item type: (reference_type) (#set! borrowed)) @definition.extension
(impl_item trait: (_) @supertype body: (_ (type_item name: (_) @_n type: (_) @argument))
  (#eq? @_n "Item") (#match? @supertype "Iterator$"))
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @supertypes) @definition.type
(macro_definition name: (_) @name (#set! suffix "!")) @definition.macro
; A macro's variables are its type parameters.
(token_binding_pattern name: (_) @name type: (_) @_k (#not-match? @_k "meta|vis|lifetime")) @definition.type-parameter
(token_repetition_pattern (token_binding_pattern name: (_) @name type: (_) @_k
  (#not-match? @_k "meta|vis|lifetime") (#set! variadic)) @definition.type-parameter)
(macro_rule right: (_) @return)
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)] (token_tree) @arguments (#set! suffix "!")) @expansion
(const_parameter name: (_) @name) @definition.type-parameter
(field_declaration name: (_) @name type: (_) @type) @definition.field
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @definition.constant
(type_parameter name: (_) @name bounds: (_)? @supertypes default_type: (_)? @type) @definition.type-parameter
(where_predicate left: (type_identifier) @name bounds: (_) @bound)

; Scopes and locals
(closure_expression return_type: (_)? @type) @lambda
(closure_expression body: (_) @return)
; What a function returns matters only to @inferred.
(function_item return_type: (_) body: (_) @return (#set! needs "Default From FromIterator Zero One"))
(return_expression (_) @return (#set! needs "Default From FromIterator Zero One"))
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope
(parameter pattern: (self) type: (_) @type (#set! receiver)) @parameter
(parameter pattern: (_pattern) @name type: (_) @type) @parameter
(closure_parameters (_pattern) @name @parameter)
(ordered_field_declaration_list type: (_) @type @parameter)
; The value says more than `Vec<_>` does.
(let_declaration pattern: (_) @name type: (generic_type) @_t value: (_) @value (#eq? @_t "Vec<_>")) @local
(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @local
(let_condition pattern: (_) @name value: (_) @value) @local
(for_expression pattern: (_) @name value: (_) @value (#set! via "element")) @local
(match_expression value: (_) @value body: (_ (match_arm pattern: (match_pattern . (_) @name)) @local))
(tuple_pattern) @pattern.tuple
(tuple_struct_pattern type: (_) @type) @pattern.variant
(struct_pattern type: (_) @type) @pattern.same
(field_pattern name: (_) @key pattern: (_) @name) @pattern.key
(field_pattern name: (_) @key @name !pattern) @pattern.key
[(ref_pattern) (reference_pattern) (mut_pattern) (captured_pattern)] @pattern.same
(or_pattern . (_) @name) @pattern.same
((slice_pattern) @pattern.same (#set! unknown))

; Imports
(use_declaration argument: (_) @import.custom)
((attribute_item (attribute (identifier) @_a value: (_ (string_content) @from))) . (attribute_item)* .
  (mod_item name: (_) @alias !body) @import (#eq? @_a "path") (#set! prefix "path "))
(mod_item name: (_) @from @alias !body (#set! prefix "mod ")) @import
(extern_crate_declaration name: (_) @from alias: (_) @alias) @import

; Expressions
(call_expression function: (generic_function function: (field_expression field: (_) @_f) type_arguments: (_ . (_) @argument))
  (#eq? @_f "parse") (#set! type "Result")) @literal
(call_expression function: (generic_function function: (field_expression field: (_) @_f) type_arguments: (_ . (_) @type))
  (#any-of? @_f "collect" "sum" "product") (#not-eq? @type "Vec<_>")) @cast
(call_expression function: (generic_function type_arguments: (_) @type-arguments) @callee arguments: (_) @arguments) @call
(call_expression function: (_) @callee arguments: (_) @arguments) @call
; These traits make a value of whatever type is asked for.
(call_expression function: (scoped_identifier path: (identifier) @inferred)
  (#any-of? @inferred "Default" "From" "FromIterator" "Zero" "One")) @value
(generic_function function: (_) @value) @same
(struct_expression name: (_) @type) @cast
(struct_expression name: (_) @object body: (_ (field_initializer field: (_) @name value: (_) @value) @member))
(macro_invocation macro: (identifier) @reference.macro (#set! suffix "!"))
(macro_invocation (token_tree) @reparse)
(macro_rule right: (token_tree) @reparse)
; Only reparsed tokens give a file that is one expression.
(source_file (expression_statement [(block) (tuple_expression) (parenthesized_expression) (array_expression)] @reparsed))
(source_file (expression_statement (block (expression_statement (block) @reparsed))))
(macro_invocation macro: (_) @_m (token_tree) @value (#any-of? @_m "vec" "dbg")) @same
(macro_invocation macro: (_) @_m (#eq? @_m "format") (#set! type "String")) @literal
(macro_invocation macro: (_) @_m (#any-of? @_m "panic" "unreachable" "todo" "unimplemented")) @literal
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)] (token_tree) @arguments (#set! suffix "!")) @macro
(field_expression value: (_) @object field: (_) @name) @member
(scoped_identifier path: (_) @object name: (_) @name (#set! path)) @member
(scoped_type_identifier path: (_) @object name: (_) @name (#set! path)) @member
(_ path: [(crate) (super) (self)] @module)
(self) @self
; A pointer forwards to what it points to.
(unary_expression "*" (unary_expression "*" (self))) @super
(index_expression . (_) @value (range_expression) (#set! via "slice")) @step
(index_expression . (_) @value . (_) @argument (#set! via "index")) @step
(binary_expression left: (_) @value operator: "+" right: (_) @argument (#set! via "add")) @step
(binary_expression left: (_) @value operator: "-" right: (_) @argument (#set! via "sub")) @step
(binary_expression left: (_) @value operator: "*" right: (_) @argument (#set! via "mul")) @step
(binary_expression left: (_) @value operator: ["/" "%" "&" "|" "^" "<<" ">>"]) @same
((reference_expression value: (_) @value) @same (#set! borrowed))
; A number has the type of its suffix.
(arguments (integer_literal) @cast @type (#match? @type "[iu]"))
(try_expression (_) @value (#set! via "try")) @step
(type_cast_expression type: (_) @type) @cast
([(unary_expression (_) @value) (parenthesized_expression (_) @value)
  (await_expression (_) @value) (unsafe_block (_) @value) (else_clause (_) @value) (block (_) @value .)
  (expression_statement (_) @value) (match_expression body: (_) @value) (match_arm value: (_) @value)] @same)
(if_expression consequence: (_) @value alternative: (_) @value) @either
(match_block) @either
(tuple_expression) @tuple
(range_expression . (_) @value (#set! type "Iterator")) @literal
(array_expression . (_) @value (#set! type "Vec")) @literal
((array_expression) @literal (#set! type "Vec"))
(_expression/identifier) @reference
(_ path: (identifier) @reference.type)

; Types
([(type_identifier) (identifier)] @type.self (#eq? @type.self "Self"))
(parameter type: (reference_type type: (_) @value) @type.same (#set! borrowed))
(type_arguments (integer_literal) @type.custom)
(arguments (integer_literal) @type.custom (#match? @type.custom "[iu]"))
([(reference_type type: (_) @value) (pointer_type type: (_) @value) (abstract_type trait: (_) @value) (dynamic_type trait: (_) @value)
  (bounded_type . (_) @value) (type_binding type: (_) @value) (bracketed_type (_) @value) (qualified_type type: (_) @value)] @type.same)
([(generic_type type: (_) @type type_arguments: (_) @arguments)
  (generic_type_with_turbofish type: (_) @type type_arguments: (_) @arguments)] @type.generic)
(array_type element: (_) @argument (#set! type "Vec")) @type.generic
[(tuple_type) (unit_type)] @type.tuple
(function_type parameters: (_) @arguments return_type: (_)? @type) @type.function
(lifetime) @ignored
(type_identifier) @reference.type
