package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"jarvis/agent/event"
	"jarvis/agent/phrase"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/lsp/wire"
)

func (a *app) todoCommand() *cobra.Command {
	cmd := a.todoListCommand("todo", "List and change the workspace's backlog")
	cmd.AddCommand(
		a.todoListCommand("list", "List the todos, the open ones first"),
		a.todoAddCommand(),
		a.todoUpdateCommand(),
		&cobra.Command{
			Use: "done ID", Short: "Mark a todo completed", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return request(cmd.Context(), a, wire.TodoUpdate, wire.TodoParams{ID: args[0], TodoFields: wire.TodoFields{Status: event.Completed}}, a.drawTodo)
			},
		},
		&cobra.Command{
			Use: "delete ID...", Short: "Delete todos, all or none", Args: cobra.MinimumNArgs(1),
			RunE: func(cmd *cobra.Command, ids []string) error {
				return request(cmd.Context(), a, wire.TodoDelete, wire.TodoIDs{IDs: ids}, func(gone wire.TodoIDs) {
					a.out.Printf("Deleted %s\n", render.Clean(strings.Join(gone.IDs, ", ")))
				})
			},
		},
	)
	return cmd
}

func (a *app) todoListCommand(use, short string) *cobra.Command {
	var query wire.TodoQuery
	var watch bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error {
				for {
					list, err := client.Call(cmd.Context(), c, wire.TodoList, query)
					if err == nil {
						err = a.result(list.Todos, func() { a.drawTodos(list.Todos, query.After != "") })
					}
					if list.Omitted > 0 {
						a.note(fmt.Sprintf("%d more are past [limits].todos_listed; choose some with --status", list.Omitted))
					}
					if query.After = list.Revision; err != nil || !watch {
						return err
					}
				}
			})
		},
	}
	cmd.Flags().StringVar(&query.Status, "status", "", "list only those of this `STATUS`")
	cmd.Flags().BoolVar(&watch, "watch", false, "list them again after each change")
	return cmd
}

func (a *app) todoAddCommand() *cobra.Command {
	var fields wire.TodoFields
	return withTodoFlags(&fields, &cobra.Command{
		Use: "add TITLE", Short: "Add a todo", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			fields.Title = new(strings.Join(words, " "))
			return request(cmd.Context(), a, wire.TodoAdd, fields, a.drawTodo)
		},
	})
}

func (a *app) todoUpdateCommand() *cobra.Command {
	var fields wire.TodoFields
	cmd := &cobra.Command{
		Use: "update ID", Short: "Change a todo", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return request(cmd.Context(), a, wire.TodoUpdate, wire.TodoParams{ID: args[0], TodoFields: fields}, a.drawTodo)
		},
	}
	cmd.Flags().Func("title", "its title, in `TEXT`", func(title string) error { fields.Title = &title; return nil })
	return withTodoFlags(&fields, cmd)
}

func withTodoFlags(fields *wire.TodoFields, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&fields.Status, "status", "", "its `STATUS`: pending, in_progress, completed, cancelled or blocked")
	cmd.Flags().Func("notes", "its notes, in `TEXT`", func(notes string) error { fields.Notes = &notes; return nil })
	return cmd
}

func (a *app) drawTodos(todos []wire.Todo, again bool) {
	if again {
		a.out.Printf("\n")
	}
	for _, todo := range todos {
		a.drawTodo(todo)
	}
	if len(todos) == 0 {
		a.err.Printf("No todo was found.\n")
	}
}

func (a *app) drawTodo(todo wire.Todo) {
	a.out.Printf("%s\n", render.Clean(phrase.Todo(todo)))
	a.out.Indented(a.out.Faint, todo.Notes)
}
