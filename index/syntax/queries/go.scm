(package_clause (package_identifier) @package)

(import_spec !name path: (_) @import)
(import_spec name: [(package_identifier) (blank_identifier)] @import.as path: (_) @import)
(import_spec name: (dot) @import.all path: (_) @import)

(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @container)) name: (_) @name) @method
(method_elem name: (_) @name) @method

(function_declaration name: (_) @name body: (_) @body)
(method_declaration name: (_) @name body: (_) @body)
(function_declaration name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @typed)) (_simple_type) @typed])
(method_declaration name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @typed)) (_simple_type) @typed])
(method_elem name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @typed)) (_simple_type) @typed])

(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name type: (_) @typed) @type
(type_alias name: (_) @name type: (_) @typed) @type
(type_spec name: (_) @name type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec name: (_) @name type: (interface_type (type_elem) @base))

(field_declaration name: (_) @name type: (_) @typed) @field
(field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)] @typed) @field

(const_spec (identifier) @name) @constant
(const_spec (identifier) @name type: (_) @typed)
(var_spec name: (_) @name) @variable
(var_spec name: (_) @name type: (_) @typed)
(var_spec . name: (_) @name value: (expression_list . (_) @value))

[
  (function_declaration) (method_declaration) (func_literal) (function_type) (method_elem) (block)
  (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @scope

(parameter_declaration name: (_) @local type: (_) @typed)
(variadic_parameter_declaration name: (_) @local type: (_) @typed)
(type_parameter_declaration name: (_) @local type: (_) @typed)
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(range_clause left: (expression_list (identifier) @local) ":=")
(range_clause left: (expression_list (_) . (identifier) @local) ":=" right: (_) @value)
(receive_statement left: (expression_list (identifier) @local) ":=" right: (_) @value)
(type_switch_statement alias: (expression_list (identifier) @local))

(selector_expression operand: (_) @object field: (_) @member)
(qualified_type package: (_) @object name: (_) @member)
(composite_literal type: (_) @typed) @literal
(keyed_element . (literal_element (identifier) @key))

[(identifier) (type_identifier) (field_identifier) (package_identifier)] @use
