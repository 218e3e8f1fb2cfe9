; Definitions
(package_header (_) @package)
(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name (enum_class_body) @body (#set! extends "Enum")) @definition.enum
(class_declaration name: (_) @name (class_body)? @body) @definition.class
(object_declaration name: (_) @name (class_body)? @body) @definition.object
(companion_object name: (_) @name (#set! open)) @definition.object
(companion_object "object" @name !name (#set! name "Companion") (#set! open)) @definition.object
(object_literal (delegation_specifiers (_ [(user_type) @supertype (_ . (user_type) @supertype)]))? (class_body) @definition.class)
(enum_entry (identifier) @name) @definition.variant
([(class_declaration (delegation_specifiers (_ [(user_type) @supertype (_ . (user_type) @supertype)])))
  (object_declaration (delegation_specifiers (_ [(user_type) @supertype (_ . (user_type) @supertype)])))
  (companion_object (delegation_specifiers (_ [(user_type) @supertype (_ . (user_type) @supertype)])))])
(type_alias type: (_) @name "=" . (_) @type) @definition.type
(type_parameter (identifier) @name (_)? @supertype) @definition.type-parameter
(function_declaration name: (_) @name (function_body) @body) @definition.function
(function_declaration name: (_) @name) @definition.function
(class_declaration "fun" (class_body (function_declaration name: (_) @name [(function_value_parameters) (user_type) (nullable_type) (function_type)] .) @definition.function)
  (#set! declaration))
(function_declaration name: (_) @name ":" . (_) @type) @definition.function
(function_declaration [(user_type) (nullable_type)] @owner name: (_) @name) @definition.function
(function_declaration (modifiers (annotation) @_a) @modifier (#match? @_a "^@[\\w.]*Test\\b") (#set! test))
(secondary_constructor "constructor" @name (block)? @body) @definition.constructor
(modifiers (visibility_modifier "private") (#set! private)) @modifier
(property_declaration [(user_type) (nullable_type)] @owner (variable_declaration . (identifier) @name (_)? @type) (#set! property)) @definition.function
(property_declaration (variable_declaration . (identifier) @name (_)? @type)) @definition.variable
; Outside its class, a property that is given an object has the type of what that extends.
((class_body (property_declaration (variable_declaration . (identifier) @name .)
  (object_literal (delegation_specifiers . (_ [(user_type) @type (_ . (user_type) @type)]) .))) @definition.variable)
  (#not-match? @definition.variable "^private "))
(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @value) @definition.variable
(property_declaration (variable_declaration . (identifier) @name) [(property_delegate) @value (getter (function_body) @value)]) @definition.variable
(property_declaration (variable_declaration . (identifier) @name (function_type)) (#set! property)) @definition.variable
(class_parameter ["val" "var"] (identifier) @name (function_type) (#set! property)) @definition.field
(property_declaration (multi_variable_declaration) @name (_) @value) @local
(class_parameter ["val" "var"] (identifier) @name ":" . (_) @type) @definition.field

; Scopes and locals
((lambda_literal) @lambda (#set! parameter "it") (#set! receiver))
(anonymous_function) @lambda
(lambda_literal (_) @return .)
(function_declaration (function_body "=" (_) @return))
(return_expression !label (_) @return)
[(block) (for_statement) (catch_block) (when_expression) (getter) (setter)] @scope
(function_value_parameters (parameter_modifiers) @_m . (parameter (identifier) @name @label (_) @type) @parameter (#match? @_m "vararg") (#set! variadic "Array"))
(function_value_parameters (parameter (identifier) @name @label (_) @type) @parameter . "=" (#set! optional))
(function_value_parameters (parameter (identifier) @name @label (_) @type) @parameter)
((class_parameter (modifiers) @_m (identifier) @label . ":" . (_) @type) @parameter (#match? @_m "vararg") (#match? @parameter "\\bva[lr]\\s") (#set! variadic "Array"))
((class_parameter (modifiers) @_m (identifier) @name @label . ":" . (_) @type) @parameter (#match? @_m "vararg") (#not-match? @parameter "\\bva[lr]\\s") (#set! variadic "Array"))
(class_parameter ["val" "var"] . (identifier) @label ":" . (_) @type "="? @default) @parameter
((class_parameter (identifier) @name @label ":" . (_) @type "="? @default) @parameter (#not-match? @parameter "\\bva[lr]\\s"))
(lambda_parameters (variable_declaration . (identifier) @name (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @name @parameter)
(for_statement [(variable_declaration) (multi_variable_declaration)] @name . (_) @value (#set! via "element")) @local
(when_subject (variable_declaration) @name (_) @value) @local
(catch_block (identifier) @name . (_) @type) @local
(setter (identifier) @name) @local
(multi_variable_declaration) @pattern.tuple
(variable_declaration . (identifier) @name (_)? @type) @pattern.same
(if_expression condition: (is_expression left: (identifier) @name "is" right: (_) @type) . (_) @narrow)
(if_expression condition: (binary_expression (is_expression left: (identifier) @name "is" right: (_) @type) "&&") . (_) @narrow)
(binary_expression left: (is_expression left: (identifier) @name "is" right: (_) @type) "&&" right: (_) @narrow)
(if_expression condition: (is_expression left: (identifier) @name "!is" right: (_) @type) . [(return_expression) (throw_expression)] . (#set! after)) @narrow
(when_expression (when_subject (identifier) @name .) (when_entry . (type_test "is" (_) @type) . (_) @narrow .))

; Places that give a lambda its type
(function_value_parameters (parameter (_) @type .) . "=" . (lambda_literal) @expects)
(class_parameter ":" . (_) @type "=" . (lambda_literal) @expects)
(assignment left: (_) @value right: (lambda_literal) @expects)
(binary_expression left: (_) @value "?:" right: (lambda_literal) @expects)

; Imports
(import) @import.custom
(qualified_identifier (identifier) @ignored)

; Expressions. A trailing lambda is the last argument of the call before it.
(binary_expression left: (binary_expression left: (_) @callee "<" right: (_) @type-arguments) ">" right: [(lambda_literal) (parenthesized_expression)] @argument) @call
(call_expression . (identifier) @type (type_arguments) @type-arguments (value_arguments) @arguments . (#match? @type "^[A-Z]")) @new
(call_expression . (call_expression . (_) @callee (type_arguments)? @type-arguments (value_arguments) @arguments .) . (annotated_lambda) @argument) @call
(call_expression . (_) @callee (type_arguments)? @type-arguments (value_arguments)? @arguments (annotated_lambda)? @argument) @call
(infix_expression . (_) @object . (identifier) @name . (_) @argument) @call
(annotation (constructor_invocation (user_type) @type)) @new
(navigation_expression . (_) @object "::" (identifier) @_n (#eq? @_n "class") (#set! type "KClass")) @literal
(navigation_expression . (_) @object "::" (identifier) @name (#set! callee)) @member
(navigation_expression . (_) @object (identifier) @name .) @member
(callable_reference (user_type)? @object (identifier) @name (#set! reference)) @call
(index_expression . (_) @value (#set! via "index")) @step
(property_delegate (_) @value (#set! via "delegate")) @step
(object_literal (class_body) @type) @cast
(as_expression right: (_) @type) @cast
(this_expression (identifier) @type (#match? @type "^[A-Z]")) @cast
(this_expression (identifier)) @self
((this_expression) @self (#set! receiver))
(super_expression) @super
(value_argument . (identifier) @ignored "=")
(value_argument . (identifier) @label "=" (_) @value .) @labelled
(annotated_lambda (lambda_literal) @value) @labelled
(spread_expression (_) @value (#set! via "element")) @step
([(value_argument (_) @value .) (parenthesized_expression (_) @value) (unary_expression argument: (_) @value) (block (_) @value .)
  (function_body (_) @value) (when_entry (_) @value .) (try_expression . (block) @value) (annotated_expression (_) @value .)] @same)
(binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"] (#set! type "Boolean")) @literal
(binary_expression left: (_) @value "?:" right: (_) @value) @either
(binary_expression left: (_) @value) @same
(if_expression condition: (_) . (_) @value . (_) @value) @either
(when_expression (when_entry)+ @value) @either
((number_literal) @literal (#match? @literal "L$") (#set! type "Long"))
((float_literal) @literal (#match? @literal "[fF]$") (#set! type "Float"))
((identifier) @literal (#any-of? @literal "true" "false") (#set! type "Boolean"))
((identifier) @literal (#eq? @literal "null"))

; Types. Each part of a dotted name is a member of the part before it.
((user_type) @type.self (#eq? @type.self "Self_"))
(user_type (identifier) @object . (identifier) @name @member (#set! path))
(user_type (identifier) @type . (type_arguments) @arguments .) @type.generic
([(user_type (identifier) @value .) (nullable_type (_) @value .) (type_projection (_) @value .) (parenthesized_type (_) @value)] @type.same)
(function_type_parameters (parameter (_) @value .) @type.same)
(function_type (user_type)? @receiver (function_type_parameters) @arguments (_) @type .) @type.function
(user_type . (identifier) @reference.type)
(identifier) @reference
