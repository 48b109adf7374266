package agent_test

import (
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func TestADenialCanLast(t *testing.T) {
	t.Parallel()
	deploy := func(more Args) Step { more["command"] = "./deploy.sh now"; return Use("shell.exec", more) }
	w := Start(t, cart, deploy(Args{}), Say("denied"), deploy(Args{"network": true}), Say("denied"), mendTotal, mendTotal, Say("denied"))
	c := w.Connect()
	turn := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "deploy", Attended: true})
	asked := Await[event.ApprovalRequest](c, &turn)
	Must(c, wire.ApprovalDecide, wire.Decision{Scope: "workspace"})
	c.Finish(turn)

	w.StartDaemon()
	c = w.Connect()
	Equal(t, Must(c, wire.GrantsList, wire.None{}), wire.Grants{Grants: []string{}, Denials: asked.Grants})
	Contains(t, All[event.ToolEnd](c.Run(mode("auto")))[0].Content, "tool denied: the user has ruled out", "deploy.sh")

	turn = Must(c, wire.TurnStart, wire.TurnParams{Prompt: "edit", Attended: true, Overrides: wire.Overrides{Approval: "ask"}})
	Await[event.ApprovalRequest](c, &turn)
	Must(c, wire.ApprovalDecide, wire.Decision{Scope: "conversation"})
	Contains(t, All[event.ToolEnd](c.Finish(turn))[1].Content, "ruled out edits")
	Equal(t, Must(c, wire.GrantsForget, wire.None{}).Denials, asked.Grants)
	Equal(t, Must(c, wire.GrantsList, wire.None{}).Denials, []string{})
}

func TestARestrictedClientOnlyTightens(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	w := Start(t, cart, mendTotal, Say("drafted"), Step{Text: "working", Hold: hold}, Say("later"))
	c := w.ConnectRestricted("JARVIS_ENABLE_SHELL_EXEC=false")
	for setting, o := range map[string]wire.Overrides{"[approval].mode": {Approval: "auto"}, "max_iterations": {MaxIterations: 31}, "[tools]": {AllowShell: true}} {
		Equal(t, Refused(c, wire.TurnStart, wire.TurnParams{Prompt: "x", Overrides: o}, setting), wire.Forbidden)
	}
	Equal(t, c.Run(wire.TurnParams{Overrides: wire.Overrides{Approval: "review", MaxIterations: 2}}).End(), completed)

	reader := w.ConnectRestricted("JARVIS_APPROVAL_MODE=deny")
	Equal(t, Refused(reader, wire.DraftAccept, wire.AcceptParams{}, "deny"), wire.Forbidden)
	Refused(reader, wire.DraftVerify, wire.Selection{}, "deny")
	Refused(reader, wire.ApprovalDecide, wire.Decision{Approve: true}, "deny")

	// Steering a looser turn would borrow its rights.
	loose := Must(w.Connect(), wire.TurnStart, mode("auto"))
	Await[event.Delta](c, &loose)
	queued := Must(c, wire.TurnStart, wire.TurnParams{Prompt: "do more", Steer: true})
	close(hold)
	Equal(t, All[event.UserMessage](c.Finish(queued))[0].Approval, "review")
}
