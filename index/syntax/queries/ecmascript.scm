; What JavaScript and TypeScript share.

(import_statement source: (_) @import)
(import_statement (import_clause (identifier) @import.default) source: (_) @import)
(import_statement (import_clause (namespace_import (identifier) @import.as)) source: (_) @import)
(import_statement (import_clause (named_imports (import_specifier name: (_) @import.name !alias))) source: (_) @import)
(import_statement (import_clause (named_imports (import_specifier name: (_) @import.name alias: (_) @import.as))) source: (_) @import)
(export_statement (export_clause (export_specifier name: (_) @import.name !alias)) source: (_) @import)
(export_statement (export_clause (export_specifier name: (_) @import.name alias: (_) @import.as)) source: (_) @import)
(export_statement (export_clause (export_specifier name: (_) @import.name !alias)) !source)
(export_statement (export_clause (export_specifier name: (_) @import.name alias: (_) @import.as)) !source)
(export_statement (namespace_export (identifier) @import.as) source: (_) @import)
(export_statement "*" @import.all source: (_) @import)
(export_statement "default" [declaration: (_ name: (_) @export.default) value: (identifier) @export.default])

((call_expression function: [(identifier) (import)] @_loader arguments: (arguments . (string) @import))
  (#any-of? @_loader "require" "import"))
((variable_declarator
  name: [
    (identifier) @import.as
    (object_pattern (shorthand_property_identifier_pattern) @import.name)
    (object_pattern (pair_pattern key: (_) @import.name value: (identifier) @import.as))
  ]
  value: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @import)))
  (#any-of? @_loader "require"))
((assignment_expression left: (member_expression) @_target right: (identifier) @export.default)
  (#any-of? @_target "module.exports"))

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @name body: (_) @body) @class
(method_definition name: [(property_identifier) (private_property_identifier)] @name body: (_) @body) @method
(pair key: (property_identifier) @name value: [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)]) @method

(variable_declarator name: (identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(variable_declarator name: (identifier) @name) @variable
(variable_declarator name: (identifier) @name value: (_) @value)
; Unless it is exported, a name that is taken apart from a value may stand for an import.
(export_statement
  (lexical_declaration
    (variable_declarator
      name: [
        (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
        (array_pattern (identifier) @name)
      ]) @variable))

((assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @container property: (_) @_prototype) property: (_) @name)
  right: (function_expression body: (_) @body)) @method
  (#any-of? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function
  (#any-of? @_exports "exports" "module.exports"))
((assignment_expression
  left: (member_expression object: (identifier) @container property: (_) @name)
  right: (function_expression body: (_) @body)) @method
  (#not-any-of? @container "exports" "module"))
(assignment_expression left: (member_expression object: (this) @owner property: (_) @name) right: (_) @value) @field

[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function)
  (arrow_function) (method_definition) (for_statement) (for_in_statement) (catch_clause)
] @scope

(arrow_function parameter: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(for_in_statement left: (identifier) @local right: (_) @value)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)

(member_expression object: (_) @object property: (_) @member @use)
[(identifier) (shorthand_property_identifier) (this)] @use
