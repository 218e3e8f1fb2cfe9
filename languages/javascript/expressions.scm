; Values. The grammar reads `await f<T>()` as a call of `await f`.
(call_expression function: (await_expression (_) @callee) @call arguments: (_) @arguments)
(call_expression function: (await_expression) @value (#set! via "await")) @step
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @type type_arguments: (_)? @type-arguments arguments: (_)? @arguments) @new
(decorator [(identifier) (member_expression)] @reference.call)
(member_expression object: (_) @object property: (_) @name) @member
(subscript_expression object: (_) @value (#set! via "index")) @step
(await_expression (_) @value (#set! via "await")) @step
(parenthesized_expression . (_) @value) @same
(non_null_expression (_) @value) @same
(satisfies_expression . (_) @value) @same
(assignment_expression right: (_) @value) @same
(as_expression . (_) @value "const") @same
(as_expression (_) . (_) @type .) @cast
(ternary_expression consequence: (_) @value alternative: (_) @value) @either
(binary_expression left: (_) @value ["||" "??"] right: (_) @value) @either
(binary_expression "&&" right: (_) @value) @same
(array . (_)? @value (#set! type "Array")) @literal
(this) @self
(super) @super
(primary_expression/identifier) @reference
(shorthand_property_identifier) @reference

; Types
(type_annotation (_) @value) @type.same
(parenthesized_type (_) @value) @type.same
(readonly_type (_) @value) @type.same
(generic_type name: (type_identifier) @_n type_arguments: (_ . (_) @value)
  (#any-of? @_n "Partial" "Required" "Readonly" "NonNullable" "Omit" "Pick" "Awaited" "NoInfer")) @type.same
(generic_type name: (_) @type type_arguments: (_) @arguments) @type.generic
(array_type (_) @argument (#set! type "Array")) @type.generic
[(union_type) (intersection_type)] @type.either
(conditional_type consequence: (_) @value alternative: (_) @value) @type.either
(literal_type (_) @value) @type.of
(type_query (_) @value) @type.of
(tuple_type) @type.tuple
(lookup_type . (_) @object (literal_type (string (string_fragment) @name))) @type.member
(this_type) @type.self
((predefined_type) @literal (#eq? @literal "string") (#set! type "String"))
((predefined_type) @literal (#any-of? @literal "number" "boolean" "bigint" "symbol") (#set! type "Number"))
((predefined_type) @literal (#any-of? @literal "void" "never"))
(nested_type_identifier module: (_) @object name: (_) @name) @member
(nested_identifier object: (_) @object property: (_) @name) @member
(type_identifier) @reference.type
