(class_implementation . (identifier) @name) @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
; A method goes by the first word of its selector.
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(function_definition declarator: [(function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))] body: (_) @body) @definition.function

(message_expression receiver: (_) @object . method: (identifier) @name) @reference.call
(call_expression function: (identifier) @name) @reference.call
(message_expression receiver: (identifier) @name (#match? @name "^[A-Z]")) @reference.class
(type_identifier) @name @reference.type
