; Definitions
(namespace_definition name: (_) @package !body)
(namespace_definition name: (_) @name body: (_) @body) @definition.namespace
(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body (#set! extends "UnitEnum")) @definition.enum
(anonymous_class) @definition.class
(base_clause (_) @supertype)
(class_interface_clause (_) @supertype)
(use_declaration [(name) (qualified_name)] @supertype (#set! mixin))
(enum_case name: (_) @name) @definition.variant
(function_definition name: (_) @name body: (_) @body) @definition.function
(method_declaration name: (_) @name body: (_) @body) @definition.method
(method_declaration name: (_) @name !body (#set! declaration)) @definition.method
(method_declaration name: (_) @name return_type: (_) @type) @definition.method
(function_definition name: (_) @name return_type: (_) @type) @definition.function
((comment) @_c . [(method_declaration name: (_) @name parameters: (_) @type) (function_definition name: (_) @name parameters: (_) @type)] @definition.function
  (#match? @_c "@return\\s"))
((static_modifier) @modifier (#set! static))
(const_declaration (const_element . (name) @name (_) @value)) @definition.constant
(property_declaration type: (_)? @type (property_element name: (_ (name) @name))) @definition.field
((comment) @_c . (property_declaration !type (property_element name: (_ (name) @name) @type)) @definition.field (#match? @_c "@var\\s"))
(property_promotion_parameter type: (_)? @type name: (_ (name) @name) (#set! member)) @definition.field
(assignment_expression left: (member_access_expression object: (variable_name) @receiver name: (name) @name) right: (_) @value) @definition.field
(expression_statement (function_call_expression function: (name) @_f arguments: (_ . (_ [(string) (encapsed_string)] @name) . (_ (anonymous_function)) @body))
  (#any-of? @_f "it" "test") (#set! test)) @definition.test

; Scopes and locals
(arrow_function return_type: (_)? @type) @lambda
(arrow_function body: (_) @return)
(anonymous_function return_type: (_)? @type) @lambda
(return_statement (_) @return)
(simple_parameter type: (_) @type name: (_) @name default_value: (_)? @default) @parameter
(simple_parameter !type name: (_) @name @type default_value: (_)? @default) @parameter
(property_promotion_parameter type: (_)? @type name: (_) @name default_value: (_)? @default) @parameter
(variadic_parameter name: (_) @name (#set! variadic)) @parameter
((comment) @_c . (expression_statement (assignment_expression left: (variable_name) @name @type) @local) (#match? @_c "@var\\s"))
((comment) @_c . (foreach_statement [(variable_name) @name @type (pair (variable_name) @name @type .)] . body: (_)) @local (#match? @_c "@var\\s"))
(assignment_expression left: [(variable_name) (list_literal)] @name right: (_) @value (#set! reassigns)) @local
(augmented_assignment_expression left: (variable_name) @name "??=" right: (_) @value) @assignment
(foreach_statement . (_) @value [(variable_name) @name (list_literal) @name (pair (_) @name .)] (#set! via "element")) @local
(foreach_statement (pair . (variable_name) @name)) @local
(catch_clause type: (_) @type name: (_) @name) @local
(list_literal) @pattern.tuple
(_ condition: (parenthesized_expression (binary_expression left: (variable_name) @name "instanceof" right: (_) @type)) body: (_) @narrow)
(conditional_expression condition: (binary_expression left: (variable_name) @name "instanceof" right: (_) @type) body: (_) @narrow)
(binary_expression left: (binary_expression left: (variable_name) @name "instanceof" right: (_) @type) "&&" right: (_) @narrow)
(if_statement condition: (_ (binary_expression [(binary_expression left: (variable_name) @name "instanceof" right: (_) @type)] "&&")) body: (_) @narrow)
(if_statement condition: (_ (unary_op_expression (binary_expression left: (variable_name) @name "instanceof" right: (_) @type)))
  body: (_ [(return_statement) (continue_statement) (expression_statement (throw_expression))] .) (#set! after)) @narrow

; Imports
(namespace_use_declaration (namespace_use_clause (qualified_name (namespace_name) @from (name) @name) alias: (_)? @alias) @import)
(namespace_use_declaration (namespace_use_clause (qualified_name . (name) @name) alias: (_)? @alias (#set! absolute)) @import)
(namespace_use_declaration (namespace_use_clause . (name) @name alias: (_)? @alias (#set! absolute)) @import)
(namespace_use_declaration (namespace_name) @from (namespace_use_group (namespace_use_clause . (_) @name alias: (_)? @alias) @import))

; Names. Each part of a namespace is a member of the part before it.
(qualified_name (namespace_name) @object (name) @name (#set! path)) @member
(qualified_name "\\" @object . (name) @name) @member
(qualified_name "\\" @module . (name))
(qualified_name "\\" . (namespace_name) @module)
(namespace_name (name) @object . (name) @name @member (#set! path))
(namespace_name (name) @value .) @same
(relative_name (name) @value) @same

; Expressions
((variable_name) @self (#eq? @self "$this"))
(relative_scope "parent") @super
(named_type (name) @super (#eq? @super "parent"))
(relative_scope) @self
(object_creation_expression . (name) @_n (#any-of? @_n "self" "static")) @self
(object_creation_expression . (name) @reference.new (#any-of? @reference.new "self" "static"))
(object_creation_expression (anonymous_class) @type) @cast
(object_creation_expression . [(name) (qualified_name) (relative_name)] @type) @new
(attribute . (_) @type) @new
([(member_call_expression object: (_) @object name: (name) @name arguments: (_ (variadic_placeholder)))
  (scoped_call_expression scope: (_) @object name: (name) @name arguments: (_ (variadic_placeholder)))
  (function_call_expression function: (_) @callee arguments: (_ (variadic_placeholder)))] @call (#set! reference))
(member_call_expression object: (_) @object name: (name) @name) @call
(nullsafe_member_call_expression object: (_) @object name: (name) @name) @call
(scoped_call_expression scope: (_) @object name: (name) @name) @call
(function_call_expression function: (_) @callee) @call
(member_access_expression object: (_) @object name: (name) @name) @member
(nullsafe_member_access_expression object: (_) @object name: (name) @name) @member
(scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name)) @member
(class_constant_access_expression . (_) @value (name) @_n (#eq? @_n "class")) @same
(class_constant_access_expression . (_) @object (name) @name) @member
(array_creation_expression . (_ . [(variable_name) (class_constant_access_expression)] @object .) . (_ . (string . (string_content) @name .) .) . (#set! callee)) @member
(subscript_expression . (_) @value (#set! via "index")) @step
(parenthesized_expression (_) @value) @same
(clone_expression (_) @value) @same
(assignment_expression right: (_) @value) @same
(augmented_assignment_expression left: (_) @value "??=" right: (_) @value) @either
(binary_expression left: (_) @value "??" right: (_) @value) @either
(conditional_expression body: (_) @value alternative: (_) @value) @either
(conditional_expression condition: (_) @value !body alternative: (_) @value) @either
(match_expression body: (_) @arguments) @either
(match_block (_ return_expression: (_) @value) @same)
(binary_expression "instanceof" right: (name) @reference.type)
(primary_expression/name) @reference
(scoped_call_expression scope: (name) @reference.type)
(scoped_property_access_expression scope: (name) @reference.type)
(class_constant_access_expression . (name) @reference.type)

; Types
((named_type) @type.self (#any-of? @type.self "self" "static"))
((primitive_type) @type.custom (#any-of? @type.custom "array" "iterable" "mixed" "object" "callable"))
[(formal_parameters) (variable_name)] @type.custom
(named_type (_) @value) @type.same
(optional_type (_) @value) @type.same
[(union_type) (intersection_type) (type_list)] @type.either
(named_type (name) @reference.type)
