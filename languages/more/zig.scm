(function_declaration name: (_) @name body: (_)? @body) @definition.function
(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)]) @definition.struct
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)]) @definition.enum
(test_declaration (string (string_content) @name) (block) @body (#set! test)) @definition.test

(call_expression function: [(identifier) @name (field_expression member: (_) @name)]) @reference.call
; The grammar takes the `!` of `!ready()` for an error union.
(call_expression function: (error_union_type ok: (identifier) @name)) @reference.call
((identifier) @name @reference.type (#match? @name "^[A-Z]"))
