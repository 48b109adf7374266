package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"jarvis/agent/guard"
	"jarvis/index/text"
)

type schema struct {
	json    json.RawMessage
	checker *jsonschema.Resolved
}

// define makes a tool whose arguments, and their schema, are the struct A.
func define[A any](name string, effect guard.Effect, description string, run func(context.Context, Env, A) (Result, error)) *Tool {
	return &Tool{
		Name: name, Description: description, Effect: effect,
		schema: sync.OnceValue(schemaOf[A]),
		bind: func(raw json.RawMessage) (Action, error) {
			var arguments A
			err := json.Unmarshal(raw, &arguments)
			return func(ctx context.Context, env Env) (Result, error) { return run(ctx, env, arguments) }, err
		},
	}
}

func schemaOf[A any]() schema {
	derived := must(jsonschema.For[A](nil))
	if derived.Properties == nil {
		derived.Properties = map[string]*jsonschema.Schema{} // some services refuse an object without them
	}
	for _, property := range derived.Properties {
		if len(property.Types) == 2 { // a list or a pointer; not every service takes ["null", T]
			property.Type, property.Types = property.Types[1], nil
		}
	}
	return schema{must(json.Marshal(derived)), must(derived.Resolve(nil))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Schema returns the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage { return t.schema().json }

// Bind checks a call's arguments against the schema.
func (t *Tool) Bind(arguments json.RawMessage) (Action, error) {
	var object map[string]any
	if !bytes.HasPrefix(arguments, []byte("{")) || json.Unmarshal(arguments, &object) != nil {
		return nil, fmt.Errorf("the arguments are not a JSON object: %s; call %s again with one that fits %s", text.Abridge(string(arguments), 200), t.Name, t.Schema())
	}
	dropNulls(object)
	var err error
	if checker := t.schema().checker; checker != nil {
		err = checker.Validate(object)
	}
	if err == nil {
		var action Action
		if action, err = t.bind(arguments); err == nil {
			return action, nil
		}
	}
	return nil, fmt.Errorf("wrong arguments (%s); call %s again with ones that fit %s", text.Abridge(err.Error(), 300), t.Name, t.Schema())
}

// dropNulls is for models that write null for an argument that they do not use.
func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for key, field := range value {
			if dropNulls(field); field == nil {
				delete(value, key)
			}
		}
	}
}
