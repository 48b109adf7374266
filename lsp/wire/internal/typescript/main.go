// Typescript writes the protocol's types for the editor extension, from their Go source.
//
// Run it with `go generate ./lsp/wire`. With -check it fails if the file is out of date.
package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	check := flag.Bool("check", false, "only compare")
	flag.Parse()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax}, "jarvis/agent/event", "jarvis/lsp/wire")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		log.Fatal("cannot load the packages: ", err)
	}
	w := &writer{comments: map[token.Pos]string{}, eventType: map[string]string{}}
	for _, p := range loaded {
		w.readComments(p)
	}
	w.printf("// Generated from lsp/wire and agent/event by `go generate ./lsp/wire`. Do not edit.\n")
	for _, p := range loaded {
		w.writePackage(p)
	}
	if !*check {
		err = os.WriteFile(flag.Arg(0), []byte(w.String()), 0o644)
	} else if present, _ := os.ReadFile(flag.Arg(0)); string(present) != w.String() {
		err = fmt.Errorf("%s is out of date; run `go generate ./lsp/wire`", flag.Arg(0))
	}
	if err != nil {
		log.Fatal(err)
	}
}

type writer struct {
	strings.Builder
	comments  map[token.Pos]string // by the place of a type's or a field's name
	eventType map[string]string    // by the name of a type, what its Type method returns
}

func (w *writer) printf(format string, arguments ...any) {
	fmt.Fprintf(&w.Builder, format, arguments...)
}

func (w *writer) readComments(p *packages.Package) {
	for _, file := range p.Syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.GenDecl:
				if node.Tok == token.TYPE {
					w.comments[node.Specs[0].Pos()] = node.Doc.Text()
				}
			case *ast.Field:
				w.comments[node.Pos()] = node.Doc.Text() + node.Comment.Text()
			case *ast.FuncDecl:
				if node.Name.Name == "Type" && node.Recv != nil {
					if literal, ok := node.Body.List[0].(*ast.ReturnStmt).Results[0].(*ast.BasicLit); ok {
						w.eventType[types.ExprString(node.Recv.List[0].Type)] = literal.Value
					}
				}
			}
			return true
		})
	}
}

func (w *writer) writePackage(p *packages.Package) {
	var objects []types.Object
	for _, name := range p.Types.Scope().Names() {
		if object := p.Types.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	var events []string
	tables := map[string]string{}
	for _, object := range objects {
		named, ok := object.Type().(*types.Named)
		if !ok {
			continue
		}
		if method, ok := object.(*types.Const); ok {
			entry := fmt.Sprintf("  %q: { params: %s", constant.StringVal(method.Val()), typeOf(named.TypeArgs().At(0)))
			if named.TypeArgs().Len() > 1 {
				entry += "; result: " + typeOf(named.TypeArgs().At(1))
			}
			tables[named.Obj().Name()] += entry + " };\n"
		} else if fields, ok := named.Underlying().(*types.Struct); ok && !slices.Contains([]string{"Event", "Unknown"}, object.Name()) {
			w.printf("\n%s", doc("", w.comments[object.Pos()]))
			if fields.NumFields() == 0 {
				w.printf("export type %s = Record<string, never>;\n", typeOf(named))
			} else {
				w.printf("export interface %s {\n%s}\n", typeOf(named), w.fields(fields))
			}
			if kind := w.eventType[object.Name()]; kind != "" && p.Name == "event" {
				events = append(events, fmt.Sprintf("  | ({ type: %s } & %s)\n", kind, typeOf(named)))
			}
		}
	}
	if len(events) > 0 {
		w.printf("\n/** One entry of a conversation's log. A later version may add types. */\nexport type Event = { seq: number; time: string } & (\n%s);\n", strings.Join(events, ""))
	}
	for _, table := range []string{"Method", "Notification"} {
		if tables[table] != "" {
			w.printf("\nexport interface %ss {\n%s}\n", table, tables[table])
		}
	}
}

func (w *writer) fields(s *types.Struct) (out string) {
	for i := range s.NumFields() {
		field := s.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		if field.Embedded() {
			out += w.fields(field.Type().Underlying().(*types.Struct))
			continue
		} else if options != "" {
			name += "?"
		}
		out += fmt.Sprintf("%s  %s: %s;\n", doc("  ", w.comments[field.Pos()]), name, typeOf(field.Type()))
	}
	return out
}

func doc(indent, comment string) string {
	if comment == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(strings.Join(strings.Fields(comment), " "), "*/", "* /") + " */\n"
}

func typeOf(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		switch pkg, name := t.Obj().Pkg().Name(), t.Obj().Name(); {
		case pkg == "time":
			return "string"
		case pkg != "event" && pkg != "wire":
			return "unknown"
		case pkg == "event" && (name == "Answer" || name == "Error"): // taken, by wire and by JavaScript
			return name + "Event"
		default:
			return name
		}
	case *types.Pointer:
		return typeOf(t.Elem())
	case *types.Slice:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return "string" // base64
		}
		return typeOf(t.Elem()) + "[]"
	case *types.Map:
		return "Record<string, " + typeOf(t.Elem()) + ">"
	case *types.Basic:
		if t.Info()&types.IsNumeric != 0 {
			return "number"
		}
		return strings.Replace(t.Name(), "bool", "boolean", 1)
	}
	panic("no TypeScript for " + t.String())
}
