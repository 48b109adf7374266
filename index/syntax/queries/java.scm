(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @import name: (_) @import.name) .)
(import_declaration [(identifier) (scoped_identifier)] @import (asterisk) @import.all)

(class_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(annotation_type_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(class_declaration name: (_) @name [(superclass (_) @base) (super_interfaces (type_list (_) @base))])
(record_declaration name: (_) @name (super_interfaces (type_list (_) @base)))
(enum_declaration name: (_) @name (super_interfaces (type_list (_) @base)))
(interface_declaration name: (_) @name (extends_interfaces (type_list (_) @base)))

(method_declaration type: (_) @typed name: (_) @name) @method
(method_declaration name: (_) @name body: (_) @body)
(constructor_declaration name: (_) @name body: (_) @body) @method
(annotation_type_element_declaration name: (_) @name) @method
(enum_constant name: (_) @name) @constant
(field_declaration type: (_) @typed declarator: (variable_declarator name: (_) @name)) @field
(constant_declaration type: (_) @typed declarator: (variable_declarator name: (_) @name)) @constant
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @typed name: (_) @name) @field))

[
  (method_declaration) (constructor_declaration) (lambda_expression) (block)
  (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
] @scope

(formal_parameter type: (_) @typed name: (_) @local)
(spread_parameter (variable_declarator name: (_) @local))
(catch_formal_parameter (catch_type) @typed name: (_) @local)
((local_variable_declaration type: (_) @typed declarator: (variable_declarator name: (_) @local)) (#not-any-of? @typed "var"))
(local_variable_declaration declarator: (variable_declarator name: (_) @local value: (_) @value))
(enhanced_for_statement type: (_) @typed name: (_) @local)
(resource type: (_) @typed name: (_) @local)
(instanceof_expression right: (_) @typed name: (_) @local)
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
(type_parameter . (type_identifier) @local)

(element_value_pair key: (_) @skip)
(field_access object: (_) @object field: (identifier) @member)
(method_invocation object: (_) @object name: (_) @member)
(method_reference . (_) @object (identifier) @member .)
(scoped_type_identifier . (_) @object (type_identifier) @member .)

[(identifier) (type_identifier) (this)] @use
