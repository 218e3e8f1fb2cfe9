(function_statement (function_name) @name) @definition.function
(class_statement . (simple_name) @name) @definition.class
(class_method_definition (simple_name) @name) @definition.method
(enum_statement . (simple_name) @name) @definition.enum

(command command_name: (command_name) @name) @reference.call
(invokation_expression . (_) @object (member_name (simple_name) @name)) @reference.call
(class_statement (simple_name) (simple_name) @name) @reference.implementation
(type_identifier) @name @reference.type
