; What C and C++ have in common
(storage_class_specifier "static" (#set! private)) @modifier
(storage_class_specifier "extern" (#set! declaration)) @modifier
(preproc_function_def name: (_) @name value: (_)? @body (#set! private)) @definition.macro
(preproc_def name: (_) @name (#set! private)) @definition.constant
(preproc_function_def value: (_) @reparse (#match? @reparse "\\w\\("))
(preproc_params (identifier) @name @parameter)
(preproc_include path: (_) @from) @import
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)
(cast_expression type: (_) @type) @cast
(expression/identifier) @reference
(type_identifier) @reference.type

; Branches that a build for Linux leaves out
([(preproc_ifdef "#ifdef" name: (_) @_c alternative: (_)? @until) (preproc_if condition: (_) @_c alternative: (_)? @until)
  (preproc_elif condition: (_) @_c alternative: (_)? @until)] @conditional
  (#match? @_c "^0$|(^|[&|]\\W*?)(?<!!)(?<!! )(?<!!\\()(defined\\W*)?\\w*(?<![A-Z])(WIN(32|64|DOWS)?|MSC_VER|APPLE|(Free|Open|Net)BSD|DragonFly|sun|AIX|MVS|PASE|QNX|HAIKU|CYGWIN|MINGW(32|64)?)_*\\b")
  (#not-match? @_c "(?<!!defined\\()__(linux|unix|GNUC)|!\\s*\\("))
(preproc_ifdef "#ifndef" name: (_) @_c alternative: (_) @conditional (#match? @_c "WIN(32|64)$|MSC_VER|APPLE"))
([(preproc_ifdef "#ifdef" name: (_) @_c alternative: (preproc_else) @conditional) (preproc_if condition: (_) @_c alternative: (preproc_else) @conditional)]
  (#match? @_c "^[^!&]*__(linux|unix|GNUC)__[^!&]*$"))
