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
		a.todoChangeCommand(wire.TodoAdd, &cobra.Command{Use: "add TITLE", Short: "Add a todo", Args: cobra.MinimumNArgs(1)}),
		a.todoChangeCommand(wire.TodoUpdate, &cobra.Command{Use: "update ID", Short: "Change a todo", Args: cobra.ExactArgs(1)}),
		&cobra.Command{
			Use: "done ID", Short: "Mark a todo completed", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return request(cmd.Context(), a, wire.TodoUpdate, wire.TodoParams{ID: args[0], Status: event.Completed}, a.drawTodo)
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

func (a *app) todoChangeCommand(method wire.Method[wire.TodoParams, wire.Todo], cmd *cobra.Command) *cobra.Command {
	var params wire.TodoParams
	flags := cmd.Flags()
	flags.StringVar(&params.Status, "status", "", "its `STATUS`: pending, in_progress, completed, cancelled or blocked")
	flags.Func("notes", "its notes, in `TEXT`", func(notes string) error { params.Notes = &notes; return nil })
	if method == wire.TodoUpdate {
		flags.Func("title", "its title, in `TEXT`", func(title string) error { params.Title = &title; return nil })
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if method == wire.TodoUpdate {
			params.ID = args[0]
		} else {
			params.Title = new(strings.Join(args, " "))
		}
		return request(cmd.Context(), a, method, params, a.drawTodo)
	}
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
