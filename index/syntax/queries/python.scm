(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import alias: (_) @import.as))
(import_from_statement module_name: (_) @import name: (dotted_name) @import.name)
(import_from_statement module_name: (_) @import name: (aliased_import name: (_) @import.name alias: (_) @import.as))
(import_from_statement module_name: (_) @import (wildcard_import) @import.all)

(function_definition name: (_) @name body: (_) @body) @function
(function_definition name: (_) @name return_type: (_) @typed)
(class_definition name: (_) @name body: (_) @body) @class
(class_definition name: (_) @name superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(type_alias_statement . (type [(identifier) @name (generic_type . (identifier) @name)])) @type

(assignment left: (identifier) @name) @variable
(assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
((assignment left: (attribute object: (identifier) @owner attribute: (_) @name)) @field (#any-of? @owner "self"))
(assignment left: [(identifier) @name (attribute attribute: (_) @name)] type: (_) @typed)
(assignment left: [(identifier) @name (attribute attribute: (_) @name)] right: (_) @value)

[
  (function_definition) (lambda)
  (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)
] @scope

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @typed)
(typed_default_parameter name: (_) @local type: (_) @typed)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(for_statement left: (identifier) @local right: (_) @value)
(for_statement left: [(pattern_list (identifier) @local) (tuple_pattern (identifier) @local)])
(for_in_clause left: [(identifier) @local (pattern_list (identifier) @local) (tuple_pattern (identifier) @local)])
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(named_expression name: (_) @local value: (_) @value)

(keyword_argument name: (_) @skip)
(attribute object: (_) @object attribute: (_) @member)

(identifier) @use
