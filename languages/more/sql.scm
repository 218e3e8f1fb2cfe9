(create_table (object_reference name: (_) @name)) @definition.struct
(create_view (object_reference name: (_) @name)) @definition.struct
(create_materialized_view (object_reference name: (_) @name)) @definition.struct
(create_type (object_reference name: (_) @name)) @definition.type
(create_function (object_reference name: (_) @name) . (function_arguments)) @definition.function
(cte . (identifier) @name) @definition.variable

; The qualifier of a column is mostly an alias.
(field (object_reference name: (_) @ignore))
(invocation (object_reference name: (_) @name)) @reference.call
(object_reference name: (_) @name) @reference.type
