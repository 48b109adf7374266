package client

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "jarvis/index/testkit"
)

// An api is what some packages declare, read from their source. Names begin with their package's.
type api struct {
	lines   []string
	types   map[string]ast.Expr
	methods map[string]ast.Expr // by their names on the wire, their types in lsp/wire
	events  map[string]string   // by their names on the wire, their types' names
}

func readAPI(t *testing.T) *api {
	a := &api{types: map[string]ast.Expr{}, methods: map[string]ast.Expr{}, events: map[string]string{}}
	for _, dir := range []string{".", "../../lsp/wire", "../../agent/event"} {
		names, err := filepath.Glob(dir + "/*.go")
		Check(t, err)
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			Check(t, err)
			ast.FileExports(file)
			ast.Inspect(file, unnameParameters)
			ast.Inspect(file, func(node ast.Node) bool { return a.read(file.Name.Name+".", node) })
		}
	}
	return a
}

// unnameParameters leaves only their types, since no caller relies on their names.
func unnameParameters(node ast.Node) bool {
	if f, ok := node.(*ast.FuncType); ok {
		for _, list := range []*ast.FieldList{f.Params, cmp.Or(f.Results, new(ast.FieldList))} {
			var unnamed []*ast.Field
			for _, field := range list.List {
				unnamed = append(unnamed, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
			}
			list.List = unnamed
		}
	}
	return true
}

func (a *api) add(words ...string) { a.lines = append(a.lines, strings.Join(words, " ")) }

func (a *api) read(pkg string, node ast.Node) (descend bool) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		a.readFunc(pkg, node)
	case *ast.TypeSpec:
		a.readType(pkg+node.Name.Name, node)
	case *ast.ValueSpec:
		for i, name := range node.Names {
			words := []string{pkg + name.Name}
			if node.Type != nil {
				words = append(words, types.ExprString(node.Type))
			}
			if i < len(node.Values) {
				if value := constant(node.Values[i]); value != "" {
					words = append(words, "=", value)
					if strings.HasPrefix(value, `"jarvis/`) {
						a.methods[strings.Trim(value, `"`)] = node.Type
					}
				}
			}
			a.add(words...)
		}
	default:
		return true
	}
	return false
}

// constant returns a literal as it is written, or "". The words of an error may change.
func constant(value ast.Expr) string {
	switch value.(type) {
	case *ast.BasicLit, *ast.UnaryExpr:
		return types.ExprString(value)
	}
	return ""
}

func (a *api) readFunc(pkg string, f *ast.FuncDecl) {
	owner := ""
	if f.Recv != nil {
		owner = strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")
		if !ast.IsExported(owner) {
			return
		}
	}
	if pkg == "event." && f.Name.Name == "Type" {
		if name := constant(f.Body.List[0].(*ast.ReturnStmt).Results[0]); name != "" {
			a.events[strings.Trim(name, `"`)] = pkg + owner
		}
	}
	a.add(pkg+strings.TrimPrefix(owner+"."+f.Name.Name, "."), types.ExprString(f.Type))
}

func (a *api) readType(name string, spec *ast.TypeSpec) {
	a.types[name] = spec.Type
	switch t := spec.Type.(type) {
	case *ast.StructType:
		a.add(name, "struct")
		for _, field := range t.Fields.List {
			if field.Names == nil {
				a.add(name, "embeds", types.ExprString(field.Type))
			}
			for _, each := range field.Names {
				a.add(strings.TrimSpace(fmt.Sprint(name, ".", each, " ", types.ExprString(field.Type), " ", jsonName(field))))
			}
		}
	default: // an interface is one line, since a new method would break those who implement it
		a.add(name, types.ExprString(t))
	}
}

func jsonName(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
	return name
}

// fields returns the names in JSON of a type's fields, each after a prefix. Those of nested types are in the Go API's list.
func (a *api) fields(prefix, pkg string, t ast.Expr) (lines []string) {
	switch t := t.(type) {
	case *ast.Ident:
		return a.fields(prefix, pkg, a.types[pkg+t.Name])
	case *ast.SelectorExpr:
		return a.fields(prefix, types.ExprString(t.X)+".", t.Sel)
	case *ast.ArrayType:
		return a.fields(prefix+"[].", pkg, t.Elt)
	case *ast.StructType:
		for _, field := range t.Fields.List {
			if name := jsonName(field); field.Names == nil && name == "" {
				lines = append(lines, a.fields(prefix, pkg, field.Type)...)
			} else if name != "" && name != "-" {
				lines = append(lines, prefix+name)
			}
		}
	}
	return lines
}

func TestSurfaceOfTheGoClient(t *testing.T) { Surface(t, "go", readAPI(t).lines) }

func TestSurfaceOfMethods(t *testing.T) {
	a := readAPI(t)
	var offered []string
	for name, t := range a.methods {
		offered = append(offered, name)
		switch t := t.(type) {
		case *ast.IndexExpr:
			offered = append(offered, a.fields(name+" takes ", "wire.", t.Index)...)
		case *ast.IndexListExpr:
			offered = append(offered, a.fields(name+" takes ", "wire.", t.Indices[0])...)
			offered = append(offered, a.fields(name+" gives ", "wire.", t.Indices[1])...)
		}
	}
	Surface(t, "methods", offered)
}

func TestSurfaceOfEvents(t *testing.T) {
	a := readAPI(t)
	var offered []string
	for name, t := range a.events {
		offered = append(append(offered, name), a.fields(name+" ", "event.", a.types[t])...)
	}
	Surface(t, "events", offered)
}
