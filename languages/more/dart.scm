(class_definition name: (_) @name body: (_) @body) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.trait
(extension_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias . (type_identifier) @name) @definition.type
; A body is its signature's sibling.
((method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)])
  @definition.method . (function_body) @body)
((method_signature [(constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor . (function_body) @body)
(declaration [(constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
([(function_signature name: (_) @name) (getter_signature name: (_) @name)] @definition.function . (function_body) @body)
(declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name)] (#set! declaration)) @definition.method

((identifier) @name . (selector (argument_part)) @reference.call)
((selector (_ (identifier) @name .)) . (selector (argument_part)) @reference.call)
[(superclass (type_identifier) @name) (mixins (type_identifier) @name) (interfaces (type_identifier) @name)] @reference.implementation
(type_identifier) @name @reference.type
