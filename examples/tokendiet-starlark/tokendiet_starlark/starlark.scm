; Definitions
(function_definition name: (_) @name body: (_) @body) @definition.function
(function_definition name: (_) @name body: (block . (expression_statement (string) @doc))) @definition.function
(assignment left: (_) @name right: (_) @value) @definition.variable
; `paths = struct(join = _join)` is how Starlark makes a namespace.
(call function: (identifier) @_f (#eq? @_f "struct")) @definition.object
(call function: (identifier) @_f
  arguments: (_ (keyword_argument name: (_) @name value: (_) @value) @definition.field) (#eq? @_f "struct"))

; Local names, which hide definitions
(parameters [(identifier) @name (_ . (identifier) @name)] @parameter)
(for_statement left: (_) @name) @local
(pattern_list) @pattern.tuple

; load("//lib:paths.bzl", "paths", short = "long")
(call function: (identifier) @_f
  arguments: (_ . (string) @from (string (string_content) @name)) (#eq? @_f "load")) @import
(call function: (identifier) @_f
  arguments: (_ . (string) @from (keyword_argument name: (_) @alias value: (string (string_content) @name)))
  (#eq? @_f "load")) @import

; References
(call function: [(attribute) (identifier)] @callee (#not-eq? @callee "struct")) @call
(attribute object: (_) @object attribute: (_) @name) @member
(primary_expression/identifier) @reference
