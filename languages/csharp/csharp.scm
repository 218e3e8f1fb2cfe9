; Definitions
(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name body: (_) @body) @definition.namespace
(class_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.struct
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body (#set! extends "Enum")) @definition.enum
(enum_member_declaration name: (_) @name) @definition.variant
(delegate_declaration name: (_) @name parameters: (_) @type) @definition.type
(base_list [(type) @supertype (primary_constructor_base_type type: (_) @supertype)])
(record_declaration (base_list [(identifier) (generic_name) (qualified_name)] @supertype))
(type_parameter name: (_) @name) @definition.type-parameter
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint) @bound)
(method_declaration returns: (_) @type name: (_) @name body: (_) @body) @definition.method
(method_declaration returns: (_) @type name: (_) @name !body (#set! declaration)) @definition.method
(method_declaration name: (_) @name parameters: (_ . (parameter (modifier) @_m type: (_) @extended)) (#eq? @_m "this")) @definition.method
(extension_declaration (receiver_parameter type: (_) @extended) (extension_body (method_declaration name: (_) @name) @definition.method))
(method_declaration (attribute_list (attribute name: (_) @_a)) @modifier
  (#match? @_a "(Fact|Theory|Test|TestCase|TestCaseSource|TestMethod)(Attribute)?$") (#set! test))
(local_function_statement type: (_) @type name: (_) @name body: (_) @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.constructor
(destructor_declaration body: (_) @body (#set! name "Finalize")) @definition.method
(conversion_operator_declaration "implicit" "operator" @name type: (_) @type) @definition.method
([(operator_declaration "operator" @name type: (_)? @type) (conversion_operator_declaration "explicit" "operator" @name)] @definition.method (#set! unbound))
(indexer_declaration type: (_) @type "this" @name [(accessor_list) (arrow_expression_clause)] @body (#set! suffix "[]")) @definition.method
(property_declaration type: (_) @type name: (_) @name [(accessor_list . (accessor_declaration body: (_))) (arrow_expression_clause)] @body
  (#set! property)) @definition.method
(property_declaration type: (_) @type name: (_) @name value: (_)? @value) @definition.field
(event_declaration type: (_) @type name: (_) @name) @definition.field
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field))
([(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .)))
  (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))] @definition.field)
((modifier "static") @modifier (#set! static))
((modifier "file") @modifier (#set! private))
; An explicit implementation can be called only through its interface.
((modifier "private") @modifier (#set! private))
((explicit_interface_specifier) @modifier (#set! private))
((comment) @conditional (#eq? @conditional "/*#*/") (#set! paired))

; Scopes and locals
[(lambda_expression) (anonymous_method_expression)] @lambda
([(lambda_expression (modifier) @_m) (anonymous_method_expression (modifier) @_m)] @lambda (#eq? @_m "async") (#set! type "Task"))
(lambda_expression body: (expression) @return)
[(return_statement (_) @return) (arrow_expression_clause (_) @return)]
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm) (query_expression)] @scope
(parameter (modifier) @_m type: (_) @type name: (_) @name (#eq? @_m "this")) @local
(extension_declaration (receiver_parameter type: (_) @type name: (_) @name) @local) @scope
((parameter type: (_)? @type name: (_) @name @label (_)? @default .) @parameter (#not-match? @parameter "(^|\\]\\s*)((ref|in|scoped)\\s+)*this\\s"))
((parameter (modifier) @mode . type: (_) name: (_) @name) @parameter (#any-of? @mode "ref" "out") (#not-match? @parameter "\\bthis\\s"))
(parameter_list "params" type: [(array_type type: (_) @type) (nullable_type (array_type type: (_) @type)) (generic_name (type_argument_list (_) @type))]
  name: (_) @name @label @parameter (#set! variadic "Array"))
(implicit_parameter) @name @parameter
(variable_declaration type: (implicit_type) (variable_declarator . (_) @name "=" (_) @value .) @local)
(variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value .) @local)
(foreach_statement type: (implicit_type) left: (_) @name right: (_) @value (#set! via "element")) @local
(foreach_statement left: (declaration_expression (parenthesized_variable_designation) @name) right: (_) @value (#set! via "element")) @local
(foreach_statement type: (_) @type left: (_) @name) @local
(assignment_expression left: (declaration_expression (parenthesized_variable_designation) @name) right: (_) @value) @local
(argument (declaration_expression type: (implicit_type) name: (_) @name @value) @local)
([(declaration_expression type: (_) @type name: (_) @name) (declaration_pattern type: (_) @type name: (_) @name)
  (catch_declaration type: (_) @type name: (_) @name) (recursive_pattern type: (_) @type name: (_) @name)] @local)
(is_pattern_expression expression: (_) @value pattern: [(recursive_pattern name: (_) @name) (var_pattern name: (_) @name)]) @local
(from_clause name: (_) @name (_) @value . (#set! via "element")) @local
(let_clause . (identifier) @name (_) @value .) @local
(parenthesized_variable_designation) @pattern.tuple

; Places that give a lambda or `new()` its type
(object_creation_expression type: (_) @type (initializer_expression [(lambda_expression) (implicit_object_creation_expression)] @expects) (#set! callee "Add"))
(implicit_object_creation_expression "new" @type (initializer_expression [(lambda_expression) (implicit_object_creation_expression)] @expects) (#set! callee "Add"))
(array_creation_expression type: (_) @type (initializer_expression [(lambda_expression) (implicit_object_creation_expression)] @expects) (#set! via "element"))
((initializer_expression [(lambda_expression) (implicit_object_creation_expression)] @expects) @of (#set! via "element"))
((collection_expression (_ (expression_element [(lambda_expression) (implicit_object_creation_expression)] @expects))) @of (#set! via "element"))
(assignment_expression left: (_) @value right: [(lambda_expression) (implicit_object_creation_expression) (collection_expression) (initializer_expression)] @expects)
(cast_expression type: (_) @type value: (_) @expects)

; Imports
(using_directive name: (_) @alias (type) @from (#not-match? @from "[<(]|^[a-z]+$")) @import
(using_directive name: (_) @name (type) @type (#match? @type "[<(]|^[a-z]+$") (#set! private)) @definition.alias
(compilation_unit (using_directive . (_) @from .) @import.all)
; Inside a namespace, a name may be relative to it.
(using_directive . (_) @name .) @import.all

; Expressions
(invocation_expression function: [(generic_name (type_argument_list) @type-arguments)
  (member_access_expression name: (generic_name (type_argument_list) @type-arguments))] @callee arguments: (_) @arguments) @call
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @type arguments: (_)? @arguments) @new
(implicit_object_creation_expression "new" @type @name (argument_list) @arguments) @new
(implicit_object_creation_expression "new" @inferred) @value
(argument (declaration_expression type: (implicit_type) name: (_) @inferred) @value)
(argument name: (_) @label (_) @value .) @labelled
(argument ["ref" "out"] @label (_) @value .) @labelled
(member_access_expression expression: (generic_name) @type @cast)
(member_access_expression expression: _ @object name: [(identifier) @name (generic_name (identifier) @name)]) @member
(object_creation_expression type: (_) @object (initializer_expression (assignment_expression left: (identifier) @name @member)) (#set! path))
(implicit_object_creation_expression "new" @object (initializer_expression (assignment_expression left: (identifier) @name @member)))
(with_expression . (_) @object (with_initializer . (identifier) @name @member))
(await_expression (_) @value (#set! via "await")) @step
([(cast_expression type: (_) @type) (as_expression right: (_) @type) (array_creation_expression type: (_) @type)
  (default_expression type: (_) @type) (declaration_expression type: (_) @type)] @cast)
(implicit_array_creation_expression (initializer_expression . (_) @value) (#set! type "Array")) @literal
(collection_expression . (_ (expression_element (_) @value)) (#set! type "Collection_")) @literal
((integer_literal) @literal (#match? @literal "[uU][lL]$|[lL][uU]$") (#set! type "ulong"))
((integer_literal) @literal (#match? @literal "[lL]$") (#set! type "long"))
((integer_literal) @literal (#match? @literal "[uU]$") (#set! type "uint"))
((real_literal) @literal (#match? @literal "[fF]$") (#set! type "float"))
((real_literal) @literal (#match? @literal "[mM]$") (#set! type "decimal"))
(binary_expression "+" right: [(string_literal) (interpolated_string_expression)] (#set! type "string")) @literal
(prefix_unary_expression "!" (#set! type "bool")) @literal
(query_expression (select_clause (_) @value) . (#set! type "IEnumerable")) @literal
(element_access_expression expression: (_) @value subscript: (_ (argument (range_expression)))) @same
(binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"] (#set! type "bool")) @literal
((invocation_expression function: (identifier) @_f (#eq? @_f "nameof") (#set! type "string")) @literal)
([(argument (_) @value .) (parenthesized_expression (_) @value) (postfix_unary_expression (_) @value) (prefix_unary_expression (_) @value)
  (assignment_expression left: (_) @value) (binary_expression left: (_) @value) (with_expression . (_) @value) (ref_expression (_) @value)
  (generic_name (identifier) @value) (qualified_name name: (_) @value) (alias_qualified_name name: (_) @value)
  (switch_expression (switch_expression_arm (_) @value .))] @same)
(conditional_expression consequence: (_) @value alternative: (_) @value) @either
(element_access_expression expression: (_) @value (#set! via "index")) @step
(tuple_expression) @tuple
"this" @self
"base" @super
(attribute name: [(identifier) @reference.type (qualified_name name: (identifier) @reference.type)])
(lvalue_expression/identifier) @reference
(member_access_expression expression: (identifier) @reference)

; Types
(generic_name (identifier) @_g (type_argument_list (_) @value) (#any-of? @_g "Expression" "Nullable")) @type.same
(generic_name (identifier) @type (type_argument_list) @arguments) @type.generic
(qualified_name qualifier: (_) @object name: [(identifier) @name @member (generic_name (identifier) @name @member)] (#set! path))
(array_type type: (_) @argument (#set! type "Array")) @type.generic
([(nullable_type type: (_) @value) (ref_type type: (_) @value) (scoped_type type: (_) @value) (tuple_element type: (_) @value)
  (parameter type: (_) @value)] @type.same)
(tuple_type) @type.tuple
(delegate_declaration type: (_) @type parameters: (_) @arguments @type.function)
[(type/identifier) @reference.type (generic_name (identifier) @reference.type) (qualified_name qualifier: (identifier) @reference.type)]
