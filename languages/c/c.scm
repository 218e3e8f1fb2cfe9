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
; A macro that opens a function, such as TEST(name) { ... }
(function_definition type: (_) @_macro declarator: (parenthesized_declarator (identifier) @name) body: (_) @body
  (#set! unbound)) @definition.function
(storage_class_specifier "static" (#set! private)) @modifier
(storage_class_specifier "extern" (#set! declaration)) @modifier
(preproc_function_def name: (_) @name value: (_)? @body (#set! private)) @definition.macro
(preproc_def name: (_) @name (#set! private)) @definition.constant
(preproc_function_def value: (_) @reparse (#match? @reparse "\\w\\("))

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
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)
(parameter_declaration type: (_) @type declarator: (_) @name) @parameter
(preproc_params (identifier) @name @parameter)
([(pointer_declarator declarator: (_) @name) (array_declarator declarator: (_) @name) (init_declarator declarator: (_) @name)
  (function_declarator declarator: (parenthesized_declarator (_) @name))] @pattern.same)

(preproc_include path: (_) @from) @import

; Expressions
(call_expression function: (_) @callee) @call
(field_expression argument: (_) @object field: (_) @name) @member
(cast_expression type: (_) @type) @cast
([(pointer_expression argument: (_) @value) (subscript_expression argument: (_) @value) (parenthesized_expression (_) @value)] @same)
(expression/identifier) @reference

(type_descriptor type: (_) @value) @type.same
([(struct_specifier name: (_) @value) (union_specifier name: (_) @value) (enum_specifier name: (_) @value)] @type.same)
(type_identifier) @reference.type

; Branches that a build for Linux leaves out
(preproc_ifdef "#ifdef" name: (_) @_c alternative: (_)? @until (#match? @_c "WIN|MSC_VER|APPLE|BSD|__sun|AIX|MVS|MINGW")) @conditional
(preproc_ifdef "#ifndef" name: (_) @_c alternative: (_) @conditional (#match? @_c "WIN(32|64)$|MSC_VER|APPLE"))
(preproc_if condition: (_) @_c alternative: (_)? @until
  (#match? @_c "^0$|^[^!]*(WIN|MSC_VER|APPLE|BSD|__sun|AIX|MVS|MINGW)") (#not-match? @_c "linux|unix|GNUC")) @conditional
(_ [name: (_) condition: (_)] @_c alternative: (preproc_else) @conditional (#match? @_c "^[^!]*__(linux|unix|GNUC)__[^!]*$"))
