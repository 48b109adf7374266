package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemas derives JSON schemas from Go types. Each struct is written once, under its name, so that generated clients share it.
type schemas struct {
	named map[string]*jsonschema.Schema
	known map[reflect.Type]*jsonschema.Schema // what stands for a type wherever it is used
	err   error                               // the first
}

func newSchemas() *schemas {
	return &schemas{named: map[string]*jsonschema.Schema{}, known: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[json.RawMessage](): {Description: "any JSON"},
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[object]():          {Type: "object"},
	}}
}

// of returns a type's schema. Nothing in it is null: the wire has [] for an empty list, and leaves a nil pointer out.
func (s *schemas) of(t reflect.Type) *jsonschema.Schema {
	switch {
	case s.known[t] != nil:
	case t.Kind() == reflect.Pointer:
		return s.of(t.Elem())
	case t.Kind() == reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: s.of(t.Elem())}
	case t.Kind() == reflect.Struct:
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		if s.named[name] != nil {
			s.err = cmp.Or(s.err, fmt.Errorf("two types of the API are named %s", name))
		}
		s.known[t] = &jsonschema.Schema{Ref: "#/components/schemas/" + name}
		s.named[name] = s.spelledOut(t)
		s.named[name].AdditionalProperties = nil // later versions add fields
	default:
		return s.inferred(t)
	}
	return s.known[t].CloneSchemas()
}

// spelledOut returns the schema of a struct itself, where of returns a reference to it.
func (s *schemas) spelledOut(t reflect.Type) *jsonschema.Schema {
	schema := s.inferred(t)
	schema.PropertyOrder, schema.Required = nil, nil
	for _, f := range fieldsOf(t) {
		property := s.of(f.kind)
		if inferred := schema.Properties[f.name]; inferred != nil {
			property.Description = cmp.Or(inferred.Description, property.Description)
		}
		if schema.Properties[f.name] = property; f.required {
			schema.Required = append(schema.Required, f.name)
		}
	}
	return schema
}

func (s *schemas) inferred(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, nil)
	s.err = cmp.Or(s.err, err)
	return cmp.Or(schema, &jsonschema.Schema{})
}
