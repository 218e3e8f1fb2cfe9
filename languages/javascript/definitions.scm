; Functions
(function_declaration name: (_) @name return_type: (_)? @type body: (_) @body (#set! own-self)) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body (#set! own-self)) @definition.function
(function_signature name: (_) @name return_type: (_)? @type (#set! declaration)) @definition.function
(method_definition name: (property_identifier) @name body: (_) @body (#eq? @name "constructor")) @definition.constructor
(method_definition name: [(property_identifier) (private_property_identifier)] @name return_type: (_)? @type body: (_) @body
  (#set! own-self)) @definition.method
(method_definition ["get" "set"] name: (_) @name (#set! property)) @definition.method
(method_definition "static" name: (_) @name (#set! static)) @definition.method
(method_signature name: (_) @name return_type: (_)? @type (#set! declaration)) @definition.method
(abstract_method_signature name: (_) @name return_type: (_)? @type (#set! declaration)) @definition.method
(call_signature return_type: (_)? @type (#set! name "()") (#set! declaration) (#set! hidden)) @definition.method
(construct_signature type: (_)? @type (#set! name "new()") (#set! declaration) (#set! hidden)) @definition.method
(index_signature type: (_) @type (#set! name "$index") (#set! hidden)) @definition.method
(variable_declarator name: (identifier) @name type: (_)? @expected
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.function
(public_field_definition name: (_) @name type: (_)? @expected
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(pair key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_p) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value (#eq? @_p "prototype")) @definition.method
(program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value
  (#not-any-of? @owner "exports" "module")) @definition.method))
; A wrapped function is known by the name of what holds it: {load: cached(async () => {})}. One that is not async and takes nothing,
; as in lazy(() => schema), is there for its result. A variable may hold anything, so its function must take a request.
(variable_declarator name: (identifier) @name value: (call_expression function: (identifier) arguments: (arguments .
  (_ parameters: (formal_parameters . (required_parameter pattern: (identifier) @_request)) body: (_) @body) @value .))
  (#any-of? @_request "req" "_req") (#set! needs "req, req: req)")) @definition.function
(public_field_definition name: (_) @name
  value: (call_expression function: (identifier) arguments: (arguments . [
    (_ "async" body: (_) @body) (_ parameter: (_) body: (_) @body) (_ parameters: (_ . (required_parameter)) body: (_) @body)
  ] @value .))) @definition.method
(pair key: (property_identifier) @name
  value: (call_expression function: (identifier) arguments: (arguments . [
    (_ "async" body: (_) @body) (_ parameter: (_) body: (_) @body) (_ parameters: (_ . (required_parameter)) body: (_) @body)
  ] @value .))) @definition.method
(function_expression name: (_) @name body: (_) @body) @definition.function
; it("adds", () => {}), also as test.concurrent.only(...), it.each(rows)(...) and test.each`table`(...), and with options before the body
(call_expression function: [(identifier) (member_expression) (call_expression)] @_f
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)] @body @value)
  (#match? @_f "^(it|test)(\\s*\\.(only|skip|concurrent|sequential|serial|failing|fails))*($|\\s*\\.(each|for|skipIf|runIf)\\b)")
  (#set! test)) @definition.test

; Types
(class_declaration name: (_) @name body: (_) @body) @definition.class
(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body) @value) @definition.class
(program (expression_statement (assignment_expression left: (member_expression object: (identifier) @owner property: (_) @name)
  right: (class body: (_) @body) @value (#not-any-of? @owner "exports" "module") (#set! needs "class")) @definition.class))
(class name: (_)? @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(extends_clause value: (_) @supertype type_arguments: (_)? @arguments)
(implements_clause (_) @supertype)
(extends_type_clause type: (_) @supertype)
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name value: (object_type) @body @value) @definition.interface
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(internal_module name: (identifier) @name body: (_) @body) @definition.namespace
(module name: (identifier) @name body: (_) @body) @definition.namespace
(program (_ (variable_declarator name: (identifier) @name !type value: (object) @value @body) @definition.object))
(export_statement (_ (variable_declarator name: (identifier) @name !type value: (object) @value @body) @definition.object))
(program (expression_statement (assignment_expression left: (member_expression object: (identifier) @owner property: (_) @_p)
  right: (object) @definition.extension (#eq? @_p "prototype"))))
(program (expression_statement (assignment_expression left: (member_expression object: (identifier) @owner property: (_) @name)
  right: (object) @value @body (#not-any-of? @owner "exports" "module") (#not-eq? @name "prototype")) @definition.object))
[(object) (object_type)] @definition.object
(object (spread_element (_) @supertype))
(type_parameter name: (_) @name constraint: (constraint (_) @supertype)? value: (default_type (_) @type)?) @definition.type-parameter

; Variables and fields
(lexical_declaration "const" (variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @definition.constant)
(variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(property_signature name: (_) @name type: (_)? @type) @definition.field
(pair key: (property_identifier) @name value: (_) @value) @definition.field
(object (shorthand_property_identifier) @name @value @definition.field (#set! hidden))
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @definition.constant)
(assignment_expression left: (member_expression object: (this) @receiver property: (_) @name) right: (_) @value) @definition.field
(_ [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type (#set! member)) @definition.field

; Scopes and locals
(arrow_function return_type: (_)? @type) @lambda
([(function_expression return_type: (_)? @type) (generator_function)] @lambda (#set! own-self))
(function_type return_type: (_) @type) @lambda
(arrow_function body: (expression) @return)
(return_statement (_) @return)
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

(required_parameter pattern: (rest_pattern (_) @name) type: (_ (array_type (_) @type)) (#set! variadic "Array")) @parameter
(required_parameter pattern: (rest_pattern (_) @name) type: (_ (tuple_type (_) @type .)) (#set! variadic)) @parameter
(_ pattern: (rest_pattern (_) @name) type: (_)? @type (#set! variadic)) @parameter
(required_parameter pattern: (this) type: (_) @type (#set! receiver)) @parameter
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @name type: (_)? @type value: (_)? @default) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type (#set! optional)) @parameter
(arrow_function parameter: (_) @name @parameter)
(for_in_statement left: (_) @name "of" right: (_) @value (#set! via "element")) @local
(for_in_statement left: (_) @name "in") @local
(catch_clause parameter: (_) @name) @local
(assignment_expression left: (identifier) @name right: (_) @value) @assignment
(if_statement condition: (_ (binary_expression left: (identifier) @name "instanceof" right: (_) @type)) consequence: (_) @narrow)

(array_pattern) @pattern.tuple
(object_pattern) @pattern.same
(pair_pattern key: (_) @key value: (_) @name) @pattern.key
(shorthand_property_identifier_pattern) @key @name @pattern.key
(object_assignment_pattern left: (_) @name) @pattern.same
(assignment_pattern left: (_) @name) @pattern.same
(rest_pattern (_) @name (#set! unknown)) @pattern.same
