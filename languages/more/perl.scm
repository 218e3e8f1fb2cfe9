(package_statement name: (_) @name) @definition.module
(subroutine_declaration_statement name: (_) @name body: (_) @body) @definition.function

(method_call_expression invocant: (_) @object method: (method) @name) @reference.call
(function) @name @reference.call
(use_statement module: (_) @name) @reference.module
