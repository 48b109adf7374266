(class_declaration name: (_) @name (class_heritage (_) @base))
(field_definition property: (_) @name value: (arrow_function body: (_) @body)) @method
(field_definition property: (_) @name) @field
(field_definition property: (_) @name value: (_) @value)

(formal_parameters (identifier) @local)
