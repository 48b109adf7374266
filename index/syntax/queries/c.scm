; C, which the C++ query builds on.

(preproc_include path: [(string_literal) (system_lib_string)] @import @import.all)

(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(preproc_def value: (_) @words)
(preproc_function_def value: (_) @words)

(function_definition
  type: (_) @typed
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name)))
  ]
  body: (_) @body) @function
(declaration
  type: (_) @typed
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (identifier) @name)))
  ] @declares) @function

(struct_specifier name: (type_identifier) @name body: (_) @body) @struct
(union_specifier name: (type_identifier) @name body: (_) @body) @struct
(enum_specifier name: (type_identifier) @name body: (_) @body) @enum
(enumerator name: (_) @name) @constant
(type_definition type: [(struct_specifier !name) (union_specifier !name)] declarator: (type_identifier) @name) @struct
(type_definition
  type: [(struct_specifier name: (_) @typed) (union_specifier name: (_) @typed) (type_identifier) @typed]
  declarator: [(type_identifier) @name (pointer_declarator declarator: (type_identifier) @name)]) @type
(type_definition
  declarator: [
    (type_identifier) @name
    (pointer_declarator declarator: (type_identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (type_identifier) @name)))
  ]) @type

(field_declaration
  type: (_) @typed
  declarator: [
    (field_identifier) @name
    (array_declarator declarator: (field_identifier) @name)
    (pointer_declarator declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name) (array_declarator declarator: (field_identifier) @name)])
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (field_identifier) @name)))
    (pointer_declarator declarator: (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (field_identifier) @name))))
  ]) @field

((declaration (storage_class_specifier) @declares type: (_) @typed declarator: [(identifier) @name (_ declarator: (identifier) @name)]) @variable
  (#any-of? @declares "extern"))
(declaration
  type: (_) @typed
  declarator: [
    (identifier) @name
    (_ declarator: (identifier) @name)
    (_ declarator: (_ declarator: (identifier) @name))
    (_ declarator: (_ declarator: (_ declarator: (identifier) @name)))
  ]) @variable

[(function_definition) (compound_statement) (for_statement) (preproc_function_def)] @scope

(parameter_declaration
  type: (_) @typed
  declarator: [(identifier) @local (_ declarator: (identifier) @local) (_ declarator: (_ declarator: (identifier) @local))])
(preproc_params (identifier) @local)

(field_expression argument: (_) @object field: (field_identifier) @member)
(field_designator (field_identifier) @member)

[(identifier) (type_identifier) (field_identifier)] @use
