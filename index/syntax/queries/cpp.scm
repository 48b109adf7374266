; What C++ adds to C. It comes first, so that its patterns decide a name's kind.

(namespace_definition name: (_) @name body: (_) @body) @module
(class_specifier name: [(type_identifier) (qualified_identifier) (template_type)] @name body: (_) @body) @class
(struct_specifier name: [(qualified_identifier) (template_type)] @name body: (_) @body) @struct
(class_specifier name: (_) @name (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base))
(struct_specifier name: (_) @name (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base))
(alias_declaration name: (_) @name type: (_) @typed) @type

(function_definition
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name)
    (_ (function_declarator declarator: [(identifier) (field_identifier) (operator_name)] @name))
  ]) @function

; Members defined out of line: A::f, and a::B::f.
(function_definition
  declarator: [
    (function_declarator declarator: (qualified_identifier scope: (_) @container name: [(identifier) (destructor_name) (operator_name)] @name))
    (_ (function_declarator declarator: (qualified_identifier scope: (_) @container name: [(identifier) (operator_name)] @name)))
    (function_declarator declarator: (qualified_identifier name: (qualified_identifier scope: (_) @container name: [(identifier) (destructor_name) (operator_name)] @name)))
    (_ (function_declarator declarator: (qualified_identifier name: (qualified_identifier scope: (_) @container name: [(identifier) (operator_name)] @name))))
  ]) @function

(field_declaration
  type: (_) @typed
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
  ] @declares) @function
(declaration !type declarator: (function_declarator declarator: [(identifier) (destructor_name)] @name) @declares) @function
; The grammar reads `int n = 0;` as a pure virtual function.
(function_definition type: (_) @typed declarator: (field_identifier) @name) @field
(field_declaration type: (_) @typed declarator: (reference_declarator (field_identifier) @name)) @field

; In a function, `T x(1);` reads as a prototype.
(compound_statement (declaration type: (_) @typed declarator: (function_declarator declarator: (identifier) @name)) @variable)
(declaration type: (_) @typed declarator: (init_declarator declarator: (reference_declarator (identifier) @name))) @variable
(declaration type: (placeholder_type_specifier) declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name)] value: (_) @value))

[(lambda_expression) (for_range_loop) (catch_clause)] @scope
(parameter_declaration type: (_) @typed declarator: (reference_declarator (identifier) @local))
(optional_parameter_declaration type: (_) @typed declarator: [(identifier) @local (_ (identifier) @local)])
(for_range_loop type: (_) @typed declarator: [(identifier) @local (_ (identifier) @local)])
(type_parameter_declaration (type_identifier) @local)

(qualified_identifier
  scope: (_) @object
  name: [
    (identifier) @member (type_identifier) @member
    (template_type name: (_) @member) (template_function name: (_) @member)
    (qualified_identifier scope: (namespace_identifier) @member)
  ])
(field_expression argument: (_) @object field: (template_method name: (_) @member))

(nested_namespace_specifier (namespace_identifier) @local)
[(namespace_identifier) (this)] @use
