(function_definition name: (_) @name body: (_) @body) @definition.function
(command_name (word) @name (#match? @name "^[\\w:-]+$")) @reference.call
