(function_declaration name: (identifier) @name body: (block)? @body) @function

(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @container
        (generic_type type: (type_identifier) @container)
        (pointer_type [(type_identifier) @container (generic_type type: (type_identifier) @container)])
      ]))
  name: (field_identifier) @name
  body: (block)? @body) @method

(type_spec name: (type_identifier) @name type: (struct_type)) @struct
(type_spec name: (type_identifier) @name type: (interface_type)) @interface
(type_spec name: (type_identifier) @name) @type
(type_alias name: (type_identifier) @name) @type

(method_elem name: (field_identifier) @name) @method
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (field_identifier) @name) @field)))

(source_file (const_declaration (const_spec (identifier) @name) @constant))
(source_file (var_declaration (var_spec (identifier) @name) @variable))
(source_file (var_declaration (var_spec_list (var_spec (identifier) @name) @variable)))
