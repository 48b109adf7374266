; This grammar has no node for a.b: its parts are siblings.

((function_call . (identifier) @_verb args: [(string_argument) @import (function_arguments . (string) @import .)]) (#any-of? @_verb "require"))
((variable_declaration (local) . (variable_declarator (identifier) @import.as) .
  (function_call . (identifier) @_verb args: [(string_argument) @import (function_arguments . (string) @import .)]) .)
  (#any-of? @_verb "require"))
((variable_declaration (local) . (variable_declarator (identifier) @import.as) .
  (function_call . (identifier) @_verb args: [(string_argument) @import (function_arguments . (string) @import .)]) . "." . (identifier) @import.name .)
  (#any-of? @_verb "require"))

(function_statement name: (identifier) @name) @function
(function_statement name: (function_name (identifier) @name .) @container) @function
(variable_declaration (variable_declarator (identifier) @name .) @container . (function)) @function
(field name: (identifier) @name value: (function)) @function
(function_statement name: [(identifier) @name (function_name (identifier) @name .)] (function_body) @body)
(variable_declaration (variable_declarator (identifier) @name .) . (function (function_body) @body))
(field name: (identifier) @name value: (function (function_body) @body))

(variable_declaration (local) (variable_declarator (identifier) @name)) @variable
((variable_declaration (variable_declarator . (identifier) @owner . "." . (identifier) @name .)) @field (#any-of? @owner "self"))
; Without `local`, an assignment defines a name only at the top of the file.
(program (variable_declaration (variable_declarator . (identifier) @name .)) @variable)
(program (variable_declaration (variable_declarator "." . (identifier) @name .) @container) @field)
(program (variable_declaration (tableconstructor (fieldlist (field name: (identifier) @name) @field))))
(variable_declaration (variable_declarator (identifier) @name .) . "=" (function_call) @value .)
(variable_declaration (variable_declarator (identifier) @name .) . "=" (identifier) @value .)

[(function_statement) (function) (do_statement) (if_statement) (for_statement) (while_statement) (repeat_statement)] @scope

(parameter_list (identifier) @local)
(identifier_list (identifier) @local)
(for_numeric var: (_) @local)

[(emmy_documentation) (documentation_class)] @skip

([(identifier) (function_call) (right_paren) (string) (number) (binary_operation) (unary_operation)] @object . "." . (identifier) @member)
(function_call (_) @object . (self_call_colon) . (identifier) @member)
(function_name (identifier) @object . (table_dot) . (identifier) @member)
(field name: (identifier) @member)

(identifier) @use
