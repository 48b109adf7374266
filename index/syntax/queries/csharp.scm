(using_directive !name [(identifier) (qualified_name)] @import @import.all)
(using_directive name: (_) @import.as (qualified_name qualifier: (_) @import name: [(identifier) @import.name (generic_name (identifier) @import.name)]))
(using_directive name: (_) @import.as (identifier) @import)

(namespace_declaration name: (_) @name body: (_) @body) @module
(file_scoped_namespace_declaration name: (_) @name ";" @body) @module

(class_declaration name: (_) @name) @class
(record_declaration "struct" name: (_) @name) @struct
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(delegate_declaration name: (_) @name) @type
(_ name: (identifier) @name body: (declaration_list) @body)
(_ name: (identifier) @name (base_list [(identifier) @base (generic_name) @base (qualified_name) @base (primary_constructor_base_type type: (_) @base)]))

(method_declaration returns: (_) @typed name: (_) @name) @method
(method_declaration name: (_) @name body: (_) @body)
(constructor_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name body: (_) @body)
(destructor_declaration name: (_) @name body: (_) @body) @method
(operator_declaration type: (_) @typed operator: _ @name body: (_) @body) @method
(conversion_operator_declaration "operator" @name type: (_) @typed body: (_) @body) @method
(indexer_declaration type: (_) @typed "this" @name [(accessor_list) (arrow_expression_clause)] @body) @method
(local_function_statement type: (_) @typed name: (_) @name body: (_) @body) @function

((field_declaration (modifier) @_const (variable_declaration (variable_declarator name: (_) @name))) @constant (#any-of? @_const "const"))
(field_declaration (variable_declaration type: (_) @typed (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration type: (_) @typed (variable_declarator name: (_) @name))) @field
(event_declaration type: (_) @typed name: (_) @name accessors: (_) @body) @field
(property_declaration type: (_) @typed name: (_) @name) @field
(property_declaration name: (_) @name value: (arrow_expression_clause) @body)
(record_declaration (parameter_list (parameter type: (_) @typed name: (_) @name) @field))
(enum_member_declaration name: (_) @name) @constant
(local_declaration_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @name))) @variable
(local_declaration_statement (variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value)))

[
  (class_declaration) (record_declaration) (struct_declaration) (interface_declaration) (delegate_declaration)
  (method_declaration) (constructor_declaration) (operator_declaration) (conversion_operator_declaration) (indexer_declaration)
  (local_function_statement) (lambda_expression) (anonymous_method_expression) (arrow_expression_clause) (query_expression)
  (block) (for_statement) (foreach_statement) (using_statement) (fixed_statement) (catch_clause) (switch_expression_arm)
] @scope

; A record's parameters are fields. They, and a primary constructor's, are not under `parameters`.
(_ parameters: (parameter_list (parameter type: (_) @typed name: (_) @local)))
(class_declaration (parameter_list (parameter type: (_) @typed name: (_) @local)))
(struct_declaration (parameter_list (parameter type: (_) @typed name: (_) @local)))
(bracketed_parameter_list (parameter type: (_) @typed name: (_) @local))
(parameter !type name: (_) @local)
(parameter_list type: (_) @typed name: (_) @local)
(implicit_parameter) @local
(type_parameter name: (_) @local)
(for_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @local)))
(fixed_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @local)))
(using_statement (variable_declaration type: (_) @typed (variable_declarator name: (_) @local (_) @value)))
(foreach_statement type: (_) @typed left: (identifier) @local right: (_) @value)
(catch_declaration type: (_) @typed name: (_) @local)
(declaration_pattern type: (_) @typed name: (_) @local)
(declaration_expression type: (_) @typed name: (_) @local)
(recursive_pattern name: (_) @local)
(tuple_pattern name: (_) @local)
(parenthesized_variable_designation name: (_) @local)
(from_clause name: (_) @local)
(let_clause . (identifier) @local)

(argument name: (_) @skip)
(tuple_element name: (_) @skip)
(attribute_argument (assignment_expression left: (_) @skip))
[(preproc_if condition: (_) @skip) (preproc_elif condition: (_) @skip) (preproc_pragma) @skip]

(member_access_expression expression: _ @object name: [(identifier) @member (generic_name (identifier) @member)])
(conditional_access_expression condition: _ @object (member_binding_expression name: [(identifier) @member (generic_name (identifier) @member)]))
(qualified_name qualifier: (_) @object name: [(identifier) @member (generic_name (identifier) @member)])
(object_creation_expression type: (_) @typed initializer: (_) @literal)
(implicit_object_creation_expression (initializer_expression) @literal)
(initializer_expression (assignment_expression left: (identifier) @key))

(identifier) @use
(member_access_expression expression: "this" @use)
