package web

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"jarvis/lsp/wire"
)

type object = map[string]any

// openAPI describes the routes. It is built when it is asked for, since every command would pay for work at start-up.
func (s *server) openAPI(context.Context, wire.None) (object, error) {
	types := newSchemas()
	paths := map[string]object{}
	for _, route := range s.routes {
		method, path, _ := strings.Cut(route.pattern, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = route.describe(types)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Jarvis", "version": s.version, "description": "Fields are added and never renamed; ignore those that you do not know."},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         types.named,
		},
	}, types.err
}

func (r route) describe(types *schemas) object {
	method, path, _ := strings.Cut(r.pattern, " ")
	success := object{"description": http.StatusText(r.status)}
	responses := object{
		strconv.Itoa(r.status): success,
		"default":              object{"description": "A failure", "content": contentOf("application/json", types.of(reflect.TypeFor[fault]()))},
	}
	operation := object{"operationId": operationID(method, path), "summary": r.summary, "responses": responses}
	parameters, body := r.describeRequest(types, method == http.MethodPost || method == http.MethodPatch)
	if len(body.Properties) > 0 {
		operation["requestBody"] = object{"required": len(body.Required) > 0, "content": contentOf("application/json", body)}
	}
	if r.streams {
		success["content"] = contentOf("text/event-stream", &jsonschema.Schema{Type: "string", Description: "Each event's data is a JSON object with a type and a seq."})
		responses[strconv.Itoa(http.StatusNoContent)] = object{"description": "The turn that was to be resumed has no more events"}
		parameters = append(parameters, object{"name": lastEventID, "in": "header", "description": "resumes after this event", "schema": object{"type": "string"}})
	} else if r.response != nil {
		success["content"] = contentOf("application/json", types.of(r.response))
	}
	if r.public {
		operation["security"] = []object{}
	}
	operation["parameters"] = parameters
	return operation
}

// describeRequest shares a request's fields out between the path, and the query or else the body.
func (r route) describeRequest(types *schemas, hasBody bool) (parameters []object, body *jsonschema.Schema) {
	body = types.spelledOut(r.request)
	inPath := wildcards(r.pattern)
	for _, f := range fieldsOf(r.request) {
		schema := body.Properties[f.name]
		switch wildcard := inPath[f.name]; {
		case wildcard != "":
			parameters = append(parameters, object{"name": wildcard, "in": "path", "required": true, "schema": schema})
		case !hasBody:
			parameters = append(parameters, object{"name": f.name, "in": "query", "required": f.required, "schema": schema})
		default:
			continue
		}
		delete(body.Properties, f.name)
		body.Required = slices.DeleteFunc(body.Required, func(name string) bool { return name == f.name })
	}
	if r.request.Implements(reflect.TypeFor[lenient]()) {
		body.AdditionalProperties = nil
	}
	return parameters, body
}

func contentOf(mediaType string, schema *jsonschema.Schema) object {
	return object{mediaType: object{"schema": schema}}
}

// operationID follows from the pattern, so it lasts as long: "get_conversations_id_draft".
func operationID(method, path string) string {
	return strings.ToLower(method) + strings.NewReplacer("/v1", "", "/", "_", ".", "_", "{", "", "}", "").Replace(path)
}
