; Functions. A pointer result wraps the declarator once for each star.
(function_definition type: (_) @type declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
  (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name)))
] body: (_) @body) @definition.function
(declaration type: (_) @type declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
  (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name)))
] (#set! declaration)) @definition.function
; A macro that makes the name, as in `int NAME(add)(int a) { ... }`. It is known as `NAME(add)`, and called so.
(function_definition type: (_) @type declarator: [
  (function_declarator declarator: (function_declarator declarator: (identifier)) @name)
  (pointer_declarator declarator: (function_declarator declarator: (function_declarator declarator: (identifier)) @name))
] body: (_) @body (#set! needs ")(")) @definition.function
; A macro that opens a function, such as TEST(name) { ... }
(function_definition type: (_) @_m declarator: (parenthesized_declarator (identifier) @name) body: (_) @body
  (#match? @_m "^[A-Z]") (#set! unbound)) @definition.function
(function_definition type: (_) @_m declarator: (parenthesized_declarator (identifier) @name) (#match? @_m "TEST|^Test$") (#set! test)) @definition.function

; Types and variables
([(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @definition.struct (#set! private) (#set! outermost))
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @definition.struct !declarator (#set! open))
[(struct_specifier !name) (union_specifier !name)] @definition.struct
(enum_specifier name: (_) @name body: (_) @body (#set! private)) @definition.enum
(enumerator name: (_) @name (#set! private) (#set! outermost)) @definition.constant
(type_definition type: (_) @type declarator: (_) @name (#set! private)) @definition.alias
(field_declaration type: (_) @type declarator: (_) @name) @definition.field
(declaration type: (_) @type declarator: (_) @name) @definition.variable

; Scopes and locals
[(compound_statement) (for_statement)] @scope
(parameter_declaration type: (_) @type declarator: (_) @name) @parameter
([(pointer_declarator declarator: (_) @name) (array_declarator declarator: (_) @name) (init_declarator declarator: (_) @name)
  (function_declarator declarator: (parenthesized_declarator (_) @name))] @pattern.same)

; Expressions
(call_expression function: (call_expression function: (identifier) @_m) @name (#match? @_m "^[A-Z][A-Z0-9_]*$") (#set! needs ")(")) @call
(call_expression function: (_) @callee) @call
(field_expression argument: (_) @object field: (_) @name) @member
([(pointer_expression argument: (_) @value) (subscript_expression argument: (_) @value) (parenthesized_expression (_) @value)] @same)

(type_descriptor type: (_) @value) @type.same
([(struct_specifier name: (_) @value) (union_specifier name: (_) @value) (enum_specifier name: (_) @value)] @type.same)
