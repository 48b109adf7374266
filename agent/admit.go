package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/guard"
	"jarvis/agent/shadow"
	"jarvis/agent/tool"
)

// admit applies the layers that every call must pass. Those for paths apply as a tool opens them.
func (t *turn) admit(call event.Call) (*tool.Tool, tool.Action, error) {
	called, err := t.findTool(call.Name)
	if err != nil {
		return nil, nil, err
	}
	if t.Settings.Mode.Judge(called.Effect) == guard.Refused {
		return nil, nil, guard.Refusal{Layer: guard.Settings, Reason: "the approval mode is deny, so you can only read and plan"}
	}
	changes := called.Effect == guard.Edits || called.Effect == guard.Notes
	if t.Plan && changes {
		return nil, nil, tool.ErrPlanOnly
	}
	action, err := called.Bind(call.Arguments)
	if err != nil { // a slip, which the model should mend; "denied" would tell it to give up
		return nil, nil, errors.Join(err, t.audit(call, guard.Arguments, event.Deny, "they do not fit the tool's schema"))
	}
	if err := guard.CheckKeys(string(call.Arguments), t.Settings.Environ); err != nil {
		return nil, nil, err
	}
	if changes {
		t.head().meter.Add(called.Effect, len(call.Arguments))
	}
	return called, action, t.head().meter.Check(called.Effect, t.Settings.Quotas)
}

var decisions = map[guard.Verdict]string{guard.Allowed: event.Allow, guard.PreApproved: event.Allow, guard.NeedsConsent: event.Ask}

func (t *turn) audit(call event.Call, layer guard.Layer, decision, reason string) error {
	return t.conversation.append(event.GuardDecision{ID: call.ID, Layer: string(layer), Decision: decision, Reason: t.redact(reason)})
}

// admitCommand applies the lists, and asks the user if it must.
func (t *turn) admitCommand(ctx context.Context, call event.Call, c tool.Command) (guard.Judgement, error) {
	if t.Plan && (c.InPlace || c.Background) {
		return guard.Judgement{}, tool.ErrPlanOnly
	}
	granted, err := t.granted()
	if err != nil {
		return guard.Judgement{}, err
	}
	policy := t.Settings.Policy
	for _, grant := range granted {
		if rule, ok := strings.CutPrefix(grant, ruleGrant); ok {
			policy.Allow = append(slices.Clip(policy.Allow), rule)
		}
	}
	j := policy.JudgeCommand(c.Text)
	if j.Verdict == guard.Refused {
		return j, guard.Refusal{Layer: j.Layer, Reason: j.Reason}
	}
	choice, err := t.agent.shadows.Choose(t.Settings.Settings)
	if err != nil && !c.InPlace {
		return j, err
	}
	if t.Plan && choice.Kind == shadow.None {
		return j, guard.Refusal{Layer: guard.Boundary, Reason: "this turn only plans, and there is no sandbox here to keep a command from changing things"}
	}
	var rules []string
	for _, rule := range j.Rules {
		rules = append(rules, ruleGrant+rule)
	}
	// Asking for the network, or another mode, is no way round a denial.
	if reason, ruled := ruledOut(granted, append(rules, exactGrant+c.Text)...); ruled {
		return j, guard.Refusal{Layer: guard.Settings, Reason: reason}
	}
	grants := []string{exactGrant + c.Text}
	leaves := func(reason, grant string) {
		j.Verdict, j.Layer, j.Reason, grants = guard.NeedsConsent, guard.Boundary, reason, []string{grant + c.Text}
	}
	switch mode := t.Settings.Mode; {
	case c.InPlace:
		leaves("it runs on your real files, with no sandbox, and cannot be undone", inPlaceGrant)
	case choice.Kind == shadow.None:
		leaves("there is no sandbox here", inPlaceGrant)
	case c.Network:
		leaves("it uses the network", networkGrant)
	case mode == guard.Auto:
		j.Verdict, j.Layer, j.Reason = guard.PreApproved, guard.Settings, "the approval mode is auto"
	case mode == guard.Ask:
		j.Verdict, j.Layer, j.Reason = guard.NeedsConsent, guard.Settings, "the approval mode is ask"
	case len(j.Rules) > 0:
		grants = rules
	}
	if err := t.audit(call, j.Layer, decisions[j.Verdict], j.Reason); err != nil {
		return j, err
	}
	return j, t.consent(ctx, j.Verdict, request(call, c.Text, j.Reason, grants...))
}

// permitter returns a call's way to ask. If it asks twice, as at a redirect, an answer to one question must not pass for the other.
func (t *turn) permitter(call event.Call) func(context.Context, tool.Permit) error {
	return func(ctx context.Context, p tool.Permit) error {
		if call.ID == "" {
			call.ID = t.conversation.claimID("")
		}
		defer func() { call.ID = "" }()
		return t.permit(ctx, call, p)
	}
}

// permit decides on what would act beyond the shadow. No mode approves that: only the user does, now or beforehand.
func (t *turn) permit(ctx context.Context, call event.Call, p tool.Permit) error {
	granted, err := t.granted()
	if err != nil {
		return err
	}
	switch reason, ruled := ruledOut(granted, p.Grant); {
	case t.Plan && p.Changes:
		return tool.ErrPlanOnly
	case ruled:
		return guard.Refusal{Layer: guard.Settings, Reason: reason}
	case p.Allowed:
		return t.audit(call, guard.AllowList, event.Allow, "the settings allow "+p.Grant)
	}
	if err := t.audit(call, guard.Boundary, event.Ask, p.Reason); err != nil {
		return err
	}
	return t.consent(ctx, guard.NeedsConsent, request(call, p.Preview, p.Reason+", and is not in "+p.Setting, p.Grant))
}
