; Definitions
(class_declaration ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration "extension" name: (_) @owner) @definition.extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(inheritance_specifier inherits_from: (_) @supertype)
(enum_entry "case" . (simple_identifier) @name . (enum_type_parameters)? @value .) @definition.variant
(enum_entry (simple_identifier) @name @definition.variant . (enum_type_parameters) @value)
(enum_entry name: (simple_identifier) @name @definition.variant)
(typealias_declaration name: (type_identifier) @name "=" . (_) @type) @definition.type
(associatedtype_declaration . (type_identifier) @name (user_type)? @supertype) @definition.type
(type_parameter . (type_identifier) @name (_)? @supertype) @definition.type-parameter
(inheritance_constraint constrained_type: (identifier . (_) @name .)) @bound
; A pattern that names the function's node type takes ten times as long to compile.
(_ "func" . _ @name (function_body) @body) @definition.function
(_ "func" . _ @name "->" . (_) @type) @definition.function
(protocol_body (_ "func" . _ @name) @definition.function (#set! declaration))
(_ (modifiers (attribute (user_type) @_a)) "func" . (_) @name (#eq? @_a "Test") (#set! test)) @definition.function
(class_declaration (inheritance_specifier) @_s body: (_ (_ "func" . (_) @name) @definition.function)
  (#match? @_s "Test") (#match? @name "^test") (#set! test))
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
(subscript_declaration "subscript" @name "->" . (_) @type (computed_property) @body) @definition.method
(macro_declaration (simple_identifier) @name) @definition.macro
(property_declaration name: (pattern (simple_identifier) @name) (type_annotation . (_) @type) computed_value: (_) @body (#set! property)) @definition.function
(property_declaration name: (pattern . (simple_identifier) @name .) . (type_annotation . (_) @type) value: (_)? @value) @definition.variable
(property_declaration name: (pattern . (simple_identifier) @name .) . value: (_) @value) @definition.variable
(property_declaration name: (pattern (pattern)) @name value: (_) @value) @definition.variable
(protocol_property_declaration name: (pattern (simple_identifier) @name) (type_annotation . (_) @type)) @definition.field
((modifiers (visibility_modifier) @_v) @modifier (#any-of? @_v "private" "fileprivate") (#set! private))
((modifiers (property_modifier ["static" "class"])) @modifier (#set! static))

; Scopes and locals
(lambda_literal type: (_)) @lambda
(lambda_literal !type (#set! parameter "$0")) @lambda
(control_transfer_statement result: (_) @return)
([(lambda_literal (statements . (_) @return .)) (function_body (statements . (_) @return .)) (computed_property (statements . (_) @return .))])
[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)] @scope
(parameter name: (simple_identifier) @name "..." (#set! variadic "Array")) @parameter
((parameter name: (simple_identifier) @name (_) @type .) @parameter . "=" . (_) @default)
(parameter external_name: (_) @label name: (simple_identifier) @name (_) @type .) @parameter
(parameter !external_name name: (simple_identifier) @label @name (_) @type .) @parameter
(lambda_parameter name: (simple_identifier) @name ":" (_) @type .) @parameter
(lambda_parameter name: (simple_identifier) @name) @parameter
(enum_type_parameters name: [(user_type) (optional_type) (array_type) (existential_type) (dictionary_type) (function_type) (tuple_type)] @type @parameter)
(_ bound_identifier: (simple_identifier) @name @local . "=" . (_) @value)
(_ bound_identifier: (simple_identifier) @name @local . (type_annotation . (_) @type))
(capture_list_item name: (simple_identifier) @name value: (_) @value) @local
(for_statement item: (_) @name collection: (_) @value (#set! via "element")) @local
(switch_statement expr: (_) @value (switch_entry (switch_pattern (pattern) @name @local (#match? @name "\\b(let|var)\\b"))))
(catch_block error: (_) @name (#match? @name "\\b(let|var)\\b")) @local
(_ "case" "." . (simple_identifier) @name @local "=" . (_) @value)
(pattern (value_binding_pattern) bound_identifier: (_) @name) @local
(_ "case" "." . (simple_identifier) @pattern.variant @type . (pattern) @name . (pattern)? @name)
(pattern (pattern) @name "as" name: (_) @type) @pattern.same
(pattern (simple_identifier) @type . "(") @pattern.variant
(pattern . (pattern) (pattern)) @pattern.tuple
(pattern bound_identifier: (_) @name) @pattern.same
(pattern . (simple_identifier) @name .) @pattern.same

; Imports
(import_declaration (identifier . (_) @from)) @import.all

; Expressions
(call_expression . (_) @value (call_suffix (value_arguments "[")) (#set! via "index")) @step
(call_expression . (_) @callee (call_suffix . (value_arguments "(") @arguments .)) @call
(call_expression . (_) @callee (call_suffix . (value_arguments "(") @arguments . (lambda_literal) @argument .)) @call
(call_expression . (_) @callee (call_suffix . (lambda_literal) @argument .)) @call
(call_expression . (_) @callee (call_suffix (value_arguments "(")? @arguments (lambda_literal) @argument (lambda_literal) @argument .)) @call
(constructor_expression constructed_type: (_) @type (constructor_suffix (value_arguments)? @arguments (lambda_literal)? @argument)) @new
(value_argument name: (_)? @label value: (_) @value) @labelled
(macro_invocation . (simple_identifier) @reference.call)
(navigation_expression target: (_) @value suffix: (_ suffix: (simple_identifier) @_s) (#eq? @_s "self")) @same
(navigation_expression target: (_) @object suffix: (_ suffix: (_) @name)) @member
; A member with no type before its dot belongs to the type that its place asks for.
([(assignment target: (_) @object result: [(prefix_expression "." target: (simple_identifier) @name) @member
    (call_expression . (prefix_expression "." target: (simple_identifier) @name) @member)])
  (equality_expression lhs: (_) @object rhs: (prefix_expression "." target: (simple_identifier) @name) @member)
  (switch_statement expr: (_) @object (switch_entry (switch_pattern (pattern "." . (simple_identifier) @name @member))))])
(_ "case" "." . (simple_identifier) @name @member "=" . (_) @object)
(prefix_expression "." @object target: (simple_identifier) @name) @member
(array_literal "[" @value [(prefix_expression "." @step) (call_expression . (prefix_expression "." @step))] (#set! via "listed"))
(array_literal "[" @inferred) @value
(call_expression . (prefix_expression "." @inferred)) @value
(prefix_expression "." @inferred) @value
((simple_identifier) @self (#eq? @self "Self"))
(as_expression (_) @type .) @cast
(array_literal . (_) @value (#set! type "Array")) @literal
(ternary_expression if_true: (_) @value if_false: (_) @value) @either
(tuple_expression (#set! unwrap)) @tuple
; The grammar reads `a + b.c()` as a call of `a + b.c`, so an operation stands for its right side.
([(try_expression expr: (_) @value) (await_expression expr: (_) @value) (postfix_expression target: (_) @value) (prefix_expression target: (_) @value)
  (additive_expression rhs: (_) @value) (multiplicative_expression rhs: (_) @value) (nil_coalescing_expression value: (_) @value)
  (directly_assignable_expression (_) @value)] @same)
(self_expression) @self
(super_expression) @super
(value_argument_label) @ignored
(parameter external_name: (_) @ignored)
[(call_suffix (simple_identifier) @ignored) (enum_type_parameters (simple_identifier) @ignored)]
(identifier (simple_identifier) @ignored)
(simple_identifier) @reference

; Types
((type_identifier) @type.self (#eq? @type.self "Self"))
(user_type (type_identifier) @object . (type_identifier) @name @member (#set! path))
(user_type (type_identifier) @value . (type_identifier) @_m . (#eq? @_m "Type")) @type.same
(user_type (type_identifier) @type . (type_arguments) @arguments .) @type.generic
([(user_type (type_identifier) @value .) (optional_type wrapped: (_) @value) (existential_type (_) @value) (opaque_type (_) @value)
  (tuple_type_item (_) @value .) (metatype . (_) @value)] @type.same)
(array_type (_) @argument . (#set! type "Array")) @type.generic
(dictionary_type . (_) @argument (_) @argument . (#set! type "Dictionary")) @type.generic
(protocol_composition_type) @type.either
(tuple_type (#set! unwrap)) @type.tuple
(function_type params: (tuple_type) @arguments (_) @type .) @type.function
(type_identifier) @reference.type
