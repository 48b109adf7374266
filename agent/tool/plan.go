package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
)

// PlanUpdate is the name of the tool that replaces the plan.
const PlanUpdate = "plan.update"

type planArguments struct {
	Items []struct {
		ID     string `json:"id"`
		Title  string `json:"title"`
		Status string `json:"status" jsonschema:"pending, in_progress, completed, cancelled or blocked"`
	} `json:"items"`
}

var planUpdate = define(PlanUpdate, guard.Reads,
	"Show the user your plan, replacing the whole of the last one. Call it again as steps start and finish.",
	func(_ context.Context, _ Env, a planArguments) (Result, error) {
		plan := event.PlanUpdate{Items: []event.PlanItem{}}
		for _, item := range a.Items {
			if err := CheckStatus(item.Status); err != nil {
				return Result{}, err
			}
			plan.Items = append(plan.Items, event.PlanItem{ID: item.ID, Title: item.Title, Status: item.Status})
		}
		return Result{Text: "The plan is updated.", Plan: &plan}, nil
	})

// CheckStatus refuses what no step or todo can have.
func CheckStatus(status string) error {
	if statuses := []string{event.Pending, event.InProgress, event.Completed, event.Cancelled, event.Blocked}; !slices.Contains(statuses, status) {
		return fmt.Errorf("%q is not a status; use one of %s", status, strings.Join(statuses, ", "))
	}
	return nil
}
