; Imports
(import_statement (import_clause (named_imports)) source: (_)) @import.custom
(import_specifier alias: (_) @ignored)
(import_statement (import_clause (identifier) @alias) source: (_) @from (#set! name "default")) @import
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @from) @import
(import_statement . source: (_) @from) @import
(import_require_clause (identifier) @alias source: (_) @from) @import
(call_expression function: [(identifier) (import)] @_f arguments: (arguments . (string) @path .)
  (#any-of? @_f "require" "import")) @module

; Exports
(export_statement (export_clause) source: (_) (#set! exported)) @import.custom
(export_specifier alias: (_) @ignored)
(export_statement (namespace_export (_) @alias) source: (_) @from (#set! exported)) @import
(export_statement "*" source: (_) @from (#set! exported)) @import.all
(export_statement !source (export_clause (export_specifier name: (_) @value alias: (_)? @alias))) @export
(export_statement "default" declaration: (_ name: (_) @name) @definition.function (#set! exported "default"))
(export_statement declaration: (_ name: (_) @name) @definition.function (#set! exported)) @extent
(export_statement declaration: (ambient_declaration (_ name: (_) @name) @definition.function) (#set! exported))
(export_statement declaration: (_ (variable_declarator name: (_) @name) @definition.variable) (#set! exported))
(export_statement declaration: (ambient_declaration (_ (variable_declarator name: (_) @name) @definition.variable)) (#set! exported))
(export_statement value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] @definition.function
  (#set! name "default") (#set! unbound))
(export_statement value: (call_expression function: (identifier) arguments: (arguments (_ "async" !name body: (_) @body) @value .))
  (#set! name "default") (#set! unbound) (#set! exported)) @definition.function
(export_statement value: (_) @value (#set! name "default")) @export
(export_statement "=" (_) @value (#set! name "default")) @export

; CommonJS
(member_expression object: (identifier) @module (#eq? @module "exports"))
(member_expression object: (member_expression property: (_) @path) @module (#eq? @module "module.exports"))
(assignment_expression left: (member_expression object: (_) @_e property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value
  (#any-of? @_e "exports" "module.exports") (#set! exported) (#set! unbound)) @definition.function
(assignment_expression left: (member_expression) @_e
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] @definition.function
  (#eq? @_e "module.exports") (#set! name "default") (#set! unbound))
(program (expression_statement (assignment_expression left: (member_expression object: (_) @_e property: (_) @name)
  right: (call_expression function: (_) @_f) @value (#any-of? @_e "exports" "module.exports") (#not-eq? @_f "require")
  (#set! exported) (#set! unbound)) @definition.constant))
(assignment_expression left: (member_expression) @_e
  right: (call_expression function: (identifier) arguments: (arguments (_ "async" !name body: (_) @body) @value .))
  (#eq? @_e "module.exports") (#set! name "default") (#set! unbound) (#set! exported)) @definition.function
(assignment_expression left: (member_expression) @_e right: (_) @value (#eq? @_e "module.exports") (#set! name "default")) @export
(assignment_expression left: (member_expression object: (_) @_e property: (_) @alias) right: (_) @value
  (#any-of? @_e "exports" "module.exports")) @export
