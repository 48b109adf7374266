(import_require_clause (identifier) @import.as source: (_) @import)

(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_body name: (property_identifier) @name @constant)
(enum_assignment name: (property_identifier) @name) @constant
(type_alias_declaration name: (_) @name value: (object_type) @body) @type
(type_alias_declaration name: (_) @name value: (_) @typed) @type
(internal_module name: [(identifier) (nested_identifier)] @name body: (_) @body) @module

(class_declaration name: (_) @name (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
(abstract_class_declaration name: (_) @name (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
(interface_declaration name: (_) @name (extends_type_clause (_) @base))

(function_signature name: (_) @name @declares) @function
(method_signature name: (property_identifier) @name) @method
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body)) @method
(public_field_definition name: (_) @name) @field
(interface_body (property_signature name: (property_identifier) @name) @field)
(type_alias_declaration value: (object_type (property_signature name: (property_identifier) @name) @field))
(required_parameter [(accessibility_modifier) "readonly"] @owner pattern: (identifier) @name type: (_) @typed) @field

(function_declaration name: (_) @name return_type: (_) @typed)
(method_definition name: (_) @name return_type: (_) @typed)
(method_signature name: (_) @name return_type: (_) @typed)
(abstract_method_signature name: (_) @name return_type: (_) @typed)
(public_field_definition name: (_) @name [type: (_) @typed value: (_) @value])
(property_signature name: (_) @name type: (_) @typed)
(variable_declarator name: (identifier) @name type: (_) @typed)

[
  (function_signature) (method_signature) (abstract_method_signature) (function_type)
  (type_alias_declaration) (interface_declaration) (class_declaration) (abstract_class_declaration)
] @scope
(required_parameter pattern: (identifier) @local)
(required_parameter pattern: (identifier) @local type: (_) @typed)
(optional_parameter pattern: (identifier) @local)
(optional_parameter pattern: (identifier) @local type: (_) @typed)
(type_parameter name: (_) @local)

(nested_type_identifier module: (_) @object name: (_) @member)
(type_identifier) @use
