// Package prompt writes what Jarvis itself says to the model.
package prompt

import (
	_ "embed"
	"strings"
)

// Coding is the system prompt. It holds nothing about the workspace, so that services can cache it.
//
//go:embed coding.md
var Coding string

// General is the system prompt for a user who turned the coding one off.
const General = "You are Jarvis, a helpful assistant. Use your tools when they help, and say only what you know or saw."

// The prompts behind the editor's actions. The context says what is selected.
const (
	Fix      = "Fix the cause of the diagnostics at the selection."
	Explain  = "Explain the selected code: what it does, how it is used, and anything surprising. Change nothing."
	Test     = "Write tests for the selected code, where and how this project writes its tests. Cover the ordinary case and the edges."
	Document = "Write documentation comments for the selected code, in this project's style. Change no behaviour."
)

// Retry is the prompt for conflicts, which follow it.
const Retry = "I changed lines that you had edited, so these edits of yours are set aside. Make them again on my text, keeping what I meant. If one is no longer needed, say so."

// Mend is the prompt for the failures of the project's checks, which follow it.
const Mend = "Fix the cause of these failures. Change a test only if it is the test that is wrong."

// Repair follows the failures of a turn's own changes.
const Repair = "\nMend the cause, and do not weaken a test to pass it. If the failure is not yours to mend, change nothing and say why. Then give your whole report again.\n"

// The prompts that take a turn's offer.
const (
	GoOn     = "Go on from where you stopped."
	CarryOut = "Carry out the plan. Planning is over, so you may now change files."
)

// What the model is told when a turn goes wrong.
const (
	Overrun   = "Your last reply reached the output limit, so nothing in it ran. Go on in smaller steps: think less at a time, and write a long file in several edits.\n"
	Silent    = "Your last reply was empty. If it was a call, it was malformed, so make it again. If you have finished, say what you did.\n"
	Repeating = "You have made the same calls three times over, with the same results. Do something else, or tell the user what stands in your way. If you go on repeating them, Jarvis stops the turn.\n"
)

// PlanOnly is the note for a turn that only plans.
const PlanOnly = "\nIn this turn you only plan. Read, and run commands if that helps; edits and changes to the backlog are refused, and what commands write is thrown away. " +
	"Give the steps to plan_update, all pending, then end with the plan: the files to change, how, and how to check it. The user decides whether you carry it out.\n"

// Wrap marks what Jarvis knows as apart from what the user said. It returns "" if there is nothing.
func Wrap(sections ...string) string {
	joined := strings.Join(sections, "")
	if joined == "" {
		return ""
	}
	return "<context>\n" + joined + "</context>"
}
