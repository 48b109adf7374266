package web

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jarvis/index/text"
)

// A field is one of a request's, by its name in JSON.
type field struct {
	name     string
	kind     reflect.Type
	required bool
}

// fieldsOf sees what JSON does. reflect.VisibleFields misses a field that is named like the struct that embeds it.
func fieldsOf(t reflect.Type) (fields []field) {
	for f := range t.Fields() {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); f.Anonymous {
			fields = append(fields, fieldsOf(f.Type)...)
		} else if name != "" {
			fields = append(fields, field{name, f.Type, !strings.Contains(options, "omit")})
		}
	}
	return fields
}

// wildcards returns the names in braces in a route's pattern, by the fields that they fill.
func wildcards(pattern string) map[string]string {
	byField := map[string]string{}
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if name := strings.Trim(segment, "{}"); name != segment && segments[i-1] == "conversations" {
			byField["conversation"] = name
		} else if name != segment {
			byField["id"] = name
		}
	}
	return byField
}

// A lenient request may have fields that Jarvis does not know.
type lenient interface{ ignoresUnknownFields() }

// bind gathers a request's fields from its body, its query and its path.
func bind[P any](s *server, r *http.Request) (params P, err error) {
	body, err := s.readBody(r)
	if err != nil {
		return params, err
	}
	var given map[string]jsontext.Value
	if err := decode(text.Decode(body), &given); err != nil {
		return params, err
	} else if given == nil {
		given = map[string]jsontext.Value{}
	}
	texts, err := url.ParseQuery(r.URL.RawQuery) // URL.Query would drop what it cannot read, and no hunks means all
	if err != nil {
		return params, invalid.because("the query cannot be read (%v); percent-encode its values", err)
	}
	texts.Del(keyParameter)
	for name, wildcard := range wildcards(r.Pattern) {
		texts.Set(name, r.PathValue(wildcard))
	}
	var missing error // said last, since a misspelt field is the likelier cause
	for _, f := range fieldsOf(reflect.TypeFor[P]()) {
		if texts.Has(f.name) {
			if given[f.name] != nil {
				return params, invalid.because("%s is in both the address and the body; leave it out of the body", f.name)
			}
			given[f.name] = asJSON(f.kind, texts[f.name])
			texts.Del(f.name)
		}
		if f.required && (given[f.name] == nil || given[f.name].Kind() == 'n') {
			missing = cmp.Or[error](missing, invalid.because("%s is missing; give it as %s", f.name, describeType(f.kind)))
		}
	}
	_, isLenient := any(params).(lenient)
	if len(texts) > 0 && !isLenient {
		return params, unknownField(slices.Min(slices.Collect(maps.Keys(texts))), reflect.TypeFor[P]())
	}
	whole, err := json.Marshal(given)
	if err != nil {
		return params, invalid.because("the address is not UTF-8; encode it as that")
	}
	err = decode(whole, &params, json.RejectUnknownMembers(!isLenient))
	return params, cmp.Or(err, missing)
}

// asJSON writes the texts of a query or a path as a value of some type. What does not fit it stays text, for decode to refuse.
func asJSON(kind reflect.Type, texts []string) jsontext.Value {
	last := texts[len(texts)-1]
	switch kind.Kind() {
	case reflect.Slice:
		var items [][]byte
		for i := range texts {
			items = append(items, asJSON(kind.Elem(), texts[i:i+1]))
		}
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	case reflect.Bool:
		if on, err := strconv.ParseBool(cmp.Or(last, "true")); err == nil {
			return strconv.AppendBool(nil, on)
		}
	case reflect.Int, reflect.Int64:
		if n, err := strconv.ParseUint(last, 10, 63); err == nil {
			return strconv.AppendUint(nil, n, 10)
		}
	}
	quoted, _ := jsontext.AppendQuote(nil, last) // it replaces what is not UTF-8
	return quoted
}

// decode reads a JSON object, and explains a fault in terms of the JSON, not of Go. No text stands for {}.
func decode(encoded []byte, into any, options ...json.Options) error {
	if len(bytes.TrimSpace(encoded)) == 0 {
		return nil
	}
	err := json.Unmarshal(encoded, into, options...)
	if err == nil {
		return nil
	}
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return invalid.because("the request is not JSON (%s); send one object, in UTF-8", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	name := strings.Join(slices.Collect(misfit.JSONPointer.Tokens()), ".")
	if errors.Is(err, json.ErrUnknownName) {
		return unknownField(name, misfit.GoType)
	}
	return invalid.because("%s has the wrong type; give it as %s", cmp.Or(name, "the request"), describeType(misfit.GoType))
}

func unknownField(name string, within reflect.Type) error {
	var known []string
	for _, f := range fieldsOf(within) {
		known = append(known, f.name)
	}
	return invalid.because("unknown field %q; the fields here are: %s", name, cmp.Or(strings.Join(known, ", "), "none"))
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem())
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number from 0 up"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "text in base64"
		}
		return "a list"
	}
	return "an object"
}
