(module_definition name: (_) @name) @definition.module
(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @definition.struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @definition.interface
(macro_definition (signature (call_expression . (identifier) @name))) @definition.macro
(const_statement (assignment . (identifier) @name)) @definition.constant
; A signature is a call, possibly inside a result type and a `where`.
(function_definition (signature [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))
  (_ . (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)])))])) @definition.function
(assignment . [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (where_expression . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))]) @definition.function

(call_expression . [(identifier) @name (field_expression (identifier) @name .)]) @reference.call
(broadcast_call_expression . [(identifier) @name (field_expression (identifier) @name .)]) @reference.call
(macro_identifier (identifier) @name) @reference.call
(type_head (binary_expression (identifier) @name .)) @reference.implementation
(typed_expression (identifier) @name .) @reference.type
