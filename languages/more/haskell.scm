(declarations [(signature name: (variable) @name) (function name: (variable) @name) (bind name: (variable) @name)] @definition.function)
(local_binds (function name: (variable) @name) @definition.function)
(class_declarations (signature name: (variable) @name) @definition.method)
(class name: (name) @name) @definition.interface
[(data_type name: (name) @name) (newtype name: (name) @name) (type_synonym name: (name) @name)] @definition.type
(data_constructor (_ name: (constructor) @name)) @definition.variant

(expression/apply function: [(variable) @name (constructor) @name (qualified id: [(variable) (constructor)] @name)]) @reference.call
(infix left_operand: [(variable) @name (qualified id: (variable) @name)] operator: (operator) @_o (#any-of? @_o "$" "." "<$>")) @reference.call
(infix operator: (operator) @_o right_operand: [(variable) @name (qualified id: (variable) @name)] (#any-of? @_o "." ">>=")) @reference.call
(infix_id (variable) @name) @reference.call
(name) @name @reference.type
