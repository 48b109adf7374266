(use_declaration argument: (_) @import.tree)
(extern_crate_declaration name: (_) @import.name alias: (_) @import.as)

(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(function_item name: (_) @name return_type: (_) @typed)
(function_signature_item name: (_) @name return_type: (_) @typed)
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name body: (_) @body) @enum
(enum_variant name: (_) @name) @constant
(trait_item name: (_) @name body: (_) @body) @interface
(trait_item name: (_) @name bounds: (trait_bounds (_) @base))
(type_item name: (_) @name type: (_) @typed) @type
(associated_type name: (_) @name) @type
(field_declaration name: (_) @name type: (_) @typed) @field
(const_item name: (_) @name type: (_) @typed) @constant
(static_item name: (_) @name type: (_) @typed) @variable
(macro_definition name: (_) @name) @macro
(mod_item name: (_) @name) @module
(mod_item name: (_) @name body: (_) @body)
(impl_item type: [(type_identifier) @name (generic_type) @name (scoped_type_identifier) @name (reference_type type: (_) @name)]) @extension

[(function_item) (function_signature_item) (closure_expression) (block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope

(parameter pattern: (identifier) @local type: (_) @typed)
(closure_parameters (identifier) @local)
(let_declaration pattern: (identifier) @local)
(let_declaration pattern: (identifier) @local [type: (_) @typed value: (_) @value])
(for_expression pattern: (identifier) @local value: (_) @value)
(tuple_pattern (identifier) @local)
(tuple_struct_pattern type: (_) (identifier) @local)
(ref_pattern (identifier) @local)
(mut_pattern (identifier) @local)
(reference_pattern (identifier) @local)
(shorthand_field_identifier) @local
(type_parameters (type_identifier) @local)
(constrained_type_parameter left: (type_identifier) @local bounds: (trait_bounds . (_) @typed))

[(lifetime) (attribute_item) (inner_attribute_item) (visibility_modifier)] @skip

(field_expression value: (_) @object field: (field_identifier) @member)
(scoped_identifier path: (_) @object name: (_) @member)
(scoped_type_identifier path: (_) @object name: (_) @member)
(struct_expression name: (_) @typed) @literal
(field_initializer field: (field_identifier) @key)
(field_pattern name: (field_identifier) @member)
; A macro's arguments are only tokens, but these shapes are still member accesses.
(token_tree [(identifier) (self) (crate) (super)] @object . ["." "::"] . (identifier) @member)
(token_tree (token_tree) . "." . (identifier) @member)

[(identifier) (type_identifier) (field_identifier) (self) (crate) (super)] @use
