((call !receiver method: (_) @_verb arguments: (argument_list . (string . (string_content) @import @import.all .))) (#any-of? @_verb "require" "require_relative" "load"))
((call method: (_) @_verb arguments: (argument_list (simple_symbol) . (string . (string_content) @import @import.all .))) (#any-of? @_verb "autoload"))

(module name: (_) @name) @module
(class name: (_) @name) @class
(class name: (scope_resolution name: (_) @skip))
(class name: (_) @name superclass: (superclass [(constant) (scope_resolution)] @base))
((class name: (_) @name body: (body_statement (call !receiver method: (_) @_verb arguments: (argument_list [(constant) (scope_resolution)] @base))))
  (#any-of? @_verb "include" "extend" "prepend"))
((module name: (_) @name body: (body_statement (call !receiver method: (_) @_verb arguments: (argument_list [(constant) (scope_resolution)] @base))))
  (#any-of? @_verb "include" "extend" "prepend"))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker method: (_) @_verb)) @class
  (#any-of? @_maker "Struct" "Class" "Data") (#any-of? @_verb "new" "define"))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker arguments: (argument_list . [(constant) (scope_resolution)] @base))) (#any-of? @_maker "Class"))

; A module is no type, so its methods must be called so here. A setter goes by the name that its callers write.
(body_statement (method name: [(identifier) @name (constant) @name (operator) @name (setter name: (_) @name)]) @method)
(method name: [(identifier) @name (constant) @name (operator) @name (setter name: (_) @name)]) @function
(singleton_method name: [(identifier) @name (constant) @name (operator) @name (setter name: (_) @name)]) @method
(singleton_method object: (constant) @container name: (_) @name)
(method name: [(identifier) @name (setter name: (_) @name)] body: (_) @body)
(singleton_method name: (identifier) @name body: (_) @body)
(alias name: [(identifier) (simple_symbol) (operator)] @name) @method
((call !receiver method: (_) @_verb arguments: (argument_list . (simple_symbol) @name)) @method (#any-of? @_verb "alias_method" "define_method"))
((call !receiver method: (_) @_verb arguments: (argument_list (simple_symbol) @name)) @field (#any-of? @_verb "attr_accessor" "attr_reader" "attr_writer" "attr"))

(assignment left: [(constant) @name (scope_resolution scope: (_) @container name: (_) @name)]) @constant
(assignment left: (instance_variable) @name @owner) @field
(operator_assignment left: (instance_variable) @name @owner operator: "||=") @field
(class body: (body_statement (assignment left: (class_variable) @name) @field))
(module body: (body_statement (assignment left: (class_variable) @name) @field))
(program (assignment left: (global_variable) @name) @variable)
(assignment left: (identifier) @name) @variable
(operator_assignment left: (identifier) @local operator: "||=")
; Arguments need no parentheses, so the value is narrowed to what gives its type.
((assignment left: (_) @name right: (call receiver: (_) @value method: (_) @_verb)) (#any-of? @_verb "new") (#not-any-of? @value "Struct" "Class"))
(assignment left: (_) @name right: [(identifier) @value (constant) @value (scope_resolution) @value (instance_variable) @value (call method: (_) @value)])

[(method) (singleton_method) (lambda)] @scope
; The blocks that are left out are the bodies of classes and modules.
((call method: (_) @_verb block: (_) @scope) (#not-any-of? @_verb "new" "define" "class_methods" "class_eval" "module_eval" "refine"))
((call receiver: (_) @_maker method: (_) @_verb block: (_) @scope) (#any-of? @_verb "new" "define") (#not-any-of? @_maker "Struct" "Class" "Module" "Data"))

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (_) @local)
(keyword_parameter name: (_) @local)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(left_assignment_list (identifier) @local)
(destructured_left_assignment (identifier) @local)
(rest_assignment (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
(in_clause pattern: (identifier) @local)
(array_pattern (identifier) @local)
(as_pattern name: (_) @local)
(keyword_pattern key: (hash_key_symbol) @local !value)
(keyword_pattern value: (identifier) @local)

(call receiver: (_) @object method: (_) @member)
(scope_resolution scope: (_) @object name: (_) @member)

; Without `new`, the type of `Cart.new` is Cart.
((identifier) @use (#not-any-of? @use "new"))
[(constant) (instance_variable) (class_variable) (global_variable) (self)] @use
