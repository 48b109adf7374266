((command name: (_) @_verb . argument: (_) @import @import.all) (#any-of? @_verb "source" "."))

(function_definition name: (_) @name body: (_) @body) @function

(declaration_command "readonly" (variable_assignment name: (variable_name) @name)) @constant
((declaration_command (word) @_flag (variable_assignment name: (variable_name) @name)) @constant (#any-of? @_flag "-r" "-ra" "-ar" "-rA" "-Ar" "-ri" "-ir" "-rx" "-xr"))
(declaration_command ["local" "declare" "typeset"] [(variable_name) @name (variable_assignment name: (variable_name) @name)]) @variable
; In a function, any other assignment is a use of a global.
(program [
  (variable_assignment name: (variable_name) @name) @variable
  (declaration_command (variable_assignment name: (variable_name) @name)) @variable
  (if_statement [
    (variable_assignment name: (variable_name) @name) @variable
    (declaration_command (variable_assignment name: (variable_name) @name)) @variable
  ])
])

(function_definition) @scope
(for_statement variable: (_) @local)

((command_name (word) @use) (#not-any-of? @use "." ":" "source"))
((command name: (_) @_verb . argument: (word) @use) (#any-of? @_verb "trap") (#not-any-of? @use "-"))
((variable_name) @use (#not-any-of? @use "0" "1" "2" "3" "4" "5" "6" "7" "8" "9"))
