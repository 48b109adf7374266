; Time every change here: with this grammar, a pattern that looks harmless can take 20 seconds to compile.

(import_declaration (identifier . (simple_identifier) .) @import @import.all)
(import_declaration (identifier (simple_identifier) . (simple_identifier) @import.name .) @import)

(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @class
(protocol_declaration name: (_) @name body: (_) @body) @interface
(class_declaration name: (type_identifier) @name (inheritance_specifier inherits_from: (_) @base))
(protocol_declaration name: (_) @name (inheritance_specifier inherits_from: (_) @base))
(typealias_declaration (type_identifier) @name) @type
(typealias_declaration (type_identifier) @name "=" . [(user_type) @typed (optional_type) @typed (array_type (_) @typed)])
(associatedtype_declaration (type_identifier) @name) @type
(macro_declaration "macro" . (simple_identifier) @name) @macro

(function_declaration name: (simple_identifier) @name) @function
(function_declaration name: [(custom_operator) "==" "!=" "<" ">" "<=" ">=" "+" "-" "*" "/" "%" "+=" "-=" "*=" "/="] @name) @function
("func" . _ @name (function_body) @body)
(protocol_function_declaration "func" . (simple_identifier) @name) @method
("func" . (simple_identifier) @name "->" . [(user_type) @typed (optional_type) @typed (array_type (_) @typed)])
(init_declaration "init" @name) @method
(init_declaration "init" @name body: (_) @body)
(deinit_declaration "deinit" @name body: (_) @body) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method

(property_declaration (pattern bound_identifier: (_) @name)) @variable
(property_declaration (pattern bound_identifier: (_) @name) . (type_annotation [(user_type) @typed (optional_type) @typed (array_type (_) @typed)]))
(property_declaration (pattern bound_identifier: (_) @name) . value: (_) @value)
(property_declaration (pattern bound_identifier: (_) @name) computed_value: (_) @body)
(protocol_property_declaration (pattern bound_identifier: (_) @name) (type_annotation [(user_type) @typed (optional_type) @typed (array_type (_) @typed)]))
(protocol_property_declaration (pattern bound_identifier: (_) @name)) @field
(enum_entry name: (simple_identifier) @name) @constant

[
  (class_declaration) (typealias_declaration) (macro_declaration) (function_declaration) (protocol_function_declaration) (init_declaration) (deinit_declaration)
  (subscript_declaration) (computed_property) (willset_didset_block) (lambda_literal)
  (if_statement) (for_statement) (while_statement) (do_statement) (catch_block) (switch_entry)
] @scope

(parameter (simple_identifier) @local . ":")
(parameter (simple_identifier) @local . ":" [(user_type) @typed (optional_type) @typed (array_type (_) @typed)])
(lambda_parameter (simple_identifier) @local)
(lambda_parameter (simple_identifier) @local (user_type) @typed)
(type_parameter . (type_identifier) @local)
(for_statement item: (pattern bound_identifier: (_) @local) collection: (_) @value)
(pattern (value_binding_pattern) bound_identifier: (_) @local)
(pattern (pattern . (simple_identifier) @local .))
(_ condition: (pattern . (simple_identifier) @local .))
; A bare `if let x` is left as a use: x is still the outer one.
(if_statement bound_identifier: (_) @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . "=" . (_) @value)
(while_statement bound_identifier: (_) @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . (type_annotation) @typed)

(value_argument_label) @skip
(parameter external_name: (_) @skip)
(enum_type_parameters (simple_identifier) @skip)
(tuple_type_item (simple_identifier) @skip)
(import_declaration (modifiers) @skip)

(navigation_expression . (_) @object (navigation_suffix (simple_identifier) @member))
(prefix_expression operation: "." target: (simple_identifier) @member)
(pattern "." . (simple_identifier) @member)
(user_type (type_identifier) @object . (type_identifier) @member)

((simple_identifier) @use (#not-any-of? @use "$0" "$1" "$2" "oldValue" "newValue"))
[(type_identifier) (self_expression)] @use
