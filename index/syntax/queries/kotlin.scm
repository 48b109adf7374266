(package_header (identifier) @package)
(import_header (identifier (simple_identifier) @import.name .) @import .)
(import_header (identifier (simple_identifier) @import.name .) @import (import_alias (type_identifier) @import.as))
(import_header (identifier) @import (wildcard_import) @import.all)

(class_declaration "interface" (type_identifier) @name) @interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @enum
(class_declaration (type_identifier) @name) @class
(class_declaration (type_identifier) @name (class_body) @body)
(object_declaration (type_identifier) @name) @class
(object_declaration (type_identifier) @name (class_body) @body)
(class_declaration (type_identifier) @name (delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)]))
(object_declaration (type_identifier) @name (delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)]))
; A companion's members are reached through its class, so it encloses none of them.
(companion_object (type_identifier) @name @class)
(type_alias (type_identifier) @name "=" . (_) @typed) @type
; The grammar does not know `fun interface`.
((ERROR (user_type) @_keyword @skip . (simple_identifier) @name) @interface (#any-of? @_keyword "interface"))

; The body of an object literal or an enum entry is in no type, but it has members.
(class_body (function_declaration (simple_identifier) @name . (function_value_parameters)) @method)
(function_declaration (simple_identifier) @name . (function_value_parameters)) @function
(function_declaration (simple_identifier) @name (function_body) @body)
(function_declaration (simple_identifier) @name . (function_value_parameters) . [(user_type) (nullable_type)] @typed)
(function_declaration (simple_identifier) @name . (function_value_parameters) . (function_body "=" . (_) @value))
(function_declaration [(user_type) (nullable_type)] @container . (simple_identifier) @name)
(secondary_constructor "constructor" @name) @method
(secondary_constructor "constructor" @name "{" @body)

((property_declaration (modifiers (property_modifier) @_const) (variable_declaration (simple_identifier) @name)) @constant (#any-of? @_const "const"))
(property_declaration [(user_type) (nullable_type)] @container . (variable_declaration (simple_identifier) @name)) @field
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @field)
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
(property_declaration (variable_declaration (simple_identifier) @name [(user_type) (nullable_type)] @typed))
(property_declaration (variable_declaration (simple_identifier) @name) "=" . (_) @value)
(class_parameter (binding_pattern_kind) . (simple_identifier) @name . (_) @typed) @field
(enum_entry (simple_identifier) @name) @constant

[
  (class_declaration) (object_literal) (type_alias) (function_declaration) (secondary_constructor) (anonymous_initializer) (getter) (setter)
  (anonymous_function) (lambda_literal) (control_structure_body) (for_statement) (when_expression) (catch_block)
] @scope

(class_parameter . (simple_identifier) @local . (_) @typed)
(parameter (simple_identifier) @local . (_) @typed)
(parameter_with_optional_type (simple_identifier) @local)
(type_parameter (type_identifier) @local)
(catch_block (simple_identifier) @local . (_) @typed)
(for_statement (variable_declaration (simple_identifier) @local))
(when_subject (variable_declaration (simple_identifier) @local) . (_) @value)
(multi_variable_declaration (variable_declaration (simple_identifier) @local))
(lambda_parameters (variable_declaration (simple_identifier) @local))
(lambda_parameters (variable_declaration (simple_identifier) @local (user_type) @typed))

(value_argument (simple_identifier) @skip . "=")

(navigation_expression . (_) @object (navigation_suffix (simple_identifier) @member))
(directly_assignable_expression (_) @object . (navigation_suffix (simple_identifier) @member))
(callable_reference (type_identifier) @object (simple_identifier) @member)
(user_type (type_identifier) @object . (type_identifier) @member)

((simple_identifier) @use (#not-any-of? @use "it"))
((interpolated_identifier) @use (#not-any-of? @use "it"))
(type_identifier) @use
(this_expression . "this" @use)
