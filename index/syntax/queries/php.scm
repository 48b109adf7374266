(namespace_use_clause (qualified_name (name) @import.name) @import .)
(namespace_use_clause (qualified_name (name) @import.name) @import (namespace_aliasing_clause (name) @import.as))
(namespace_use_clause (name) @import .)
(namespace_use_clause (name) @import (namespace_aliasing_clause (name) @import.as))
(namespace_use_declaration (namespace_name) @import (namespace_use_group (namespace_use_group_clause (namespace_name) @import.name .)))
(namespace_use_declaration (namespace_name) @import (namespace_use_group (namespace_use_group_clause (namespace_name) @import.name (namespace_aliasing_clause (name) @import.as))))
; Of `__DIR__ . "/a.php"`, the last part is the module.
(_ ["require" "require_once" "include" "include_once"] . [
  (string) @import (encapsed_string) @import (binary_expression right: [(string) (encapsed_string)] @import)
  (parenthesized_expression [(string) @import (encapsed_string) @import (binary_expression right: [(string) (encapsed_string)] @import)])
]) @import.all

(namespace_definition name: (_) @name [";" (compound_statement)] @body) @module
(class_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(_ name: (name) @name (base_clause (_) @base))
(_ name: (name) @name (class_interface_clause (_) @base))
(class_declaration name: (_) @name body: (declaration_list (use_declaration [(name) (qualified_name)] @base)))
(trait_declaration name: (_) @name body: (declaration_list (use_declaration [(name) (qualified_name)] @base)))

(function_definition name: (_) @name body: (_) @body) @function
(function_definition name: (_) @name return_type: (_) @typed)
(method_declaration name: (_) @name) @method
(method_declaration name: (_) @name body: (_) @body)
(method_declaration name: (_) @name return_type: (_) @typed)

(enum_case name: (_) @name) @constant
(const_declaration (const_element . (name) @name)) @constant
((function_call_expression function: (name) @_verb arguments: (arguments . (argument [(string (string_content) @name) (encapsed_string . (string_content) @name .)]))) @constant
  (#any-of? @_verb "define"))
; A variable keeps its $, so that it hides no function. A property is used without it.
(property_declaration (property_element (variable_name "$" @skip (name) @name))) @field
(property_declaration type: (_) @typed (property_element (variable_name (name) @name)))
(property_promotion_parameter name: (variable_name (name) @name) @owner) @field
(property_promotion_parameter type: (_) @typed name: (variable_name (name) @name))
(assignment_expression left: (variable_name) @name right: (_) @value) @variable

[(function_definition) (method_declaration) (anonymous_function_creation_expression) (arrow_function)] @scope
(object_creation_expression (declaration_list) @scope)

(simple_parameter name: (_) @local)
(simple_parameter type: (_) @typed name: (_) @local)
(variadic_parameter name: (_) @local)
(property_promotion_parameter name: (variable_name) @local)
(property_promotion_parameter type: (_) @typed name: (variable_name) @local)
(catch_clause type: (_) @typed name: (_) @local)
(foreach_statement "as" . [(variable_name) @local (by_ref (variable_name) @local) (pair [(variable_name) @local (by_ref (variable_name) @local)])])
(list_literal (variable_name) @local)
(static_variable_declaration name: (_) @local)
(reference_assignment_expression left: (variable_name) @local)

(argument name: (_) @skip)

(member_access_expression object: (_) @object name: (name) @member)
(member_call_expression object: (_) @object name: (name) @member)
(nullsafe_member_access_expression object: (_) @object name: (name) @member)
(nullsafe_member_call_expression object: (_) @object name: (name) @member)
(scoped_call_expression scope: (_) @object name: (name) @member)
(scoped_property_access_expression scope: (_) @object name: (variable_name "$" @skip (name) @member @use))
(class_constant_access_expression . (_) @object (name) @member .)
(qualified_name (namespace_name_as_prefix (namespace_name) @object) (name) @member)
(namespace_name (name) @object . (name) @member)

[(name) (variable_name) (relative_scope)] @use
