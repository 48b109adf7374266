package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/model"
	"jarvis/agent/skill"
	"jarvis/agent/tool"
)

// Foreign tools past these are searched for. Models choose worse among many, and some services take only 128.
const (
	maxForeign      = 40
	maxForeignBytes = 32 << 10
)

// A toolset is what one step can call.
type toolset struct {
	offered []*tool.Tool
	foreign []*tool.Tool // offered or not
}

// equip chooses the tools of the next step. found names those that searches have found, the latest last.
func (t *turn) equip(ctx context.Context, found []string) {
	t.tools = toolset{offered: t.Settings.enabled(tool.All())}
	if t.Attended == nil {
		t.tools.offered = slices.DeleteFunc(t.tools.offered, func(offered *tool.Tool) bool { return offered.Name == tool.UserAsk })
	}
	if slices.ContainsFunc(t.Settings.Skills, func(s skill.Skill) bool { return !s.OnlyByUser }) {
		t.tools.offered = append(t.tools.offered, tool.SkillLoad)
	}
	t.tools.offered = slices.DeleteFunc(append(t.tools.offered, tool.TeamAsk, tool.TeamRun), t.lacks)
	if t.Settings.Foreign == nil || t.Settings.Mode == guard.Deny || t.leads() { // none could be called, so no server need start
		return
	}
	t.tools.foreign = slices.DeleteFunc(tool.Adopt(t.Settings.Foreign(ctx)), t.lacks)
	shown := t.tools.foreign
	if len(shown) > maxForeign || tool.Size(shown) > min(maxForeignBytes, t.Settings.Traits.ContextTokens) {
		found = found[max(len(found)-maxForeign, 0):]
		shown = slices.DeleteFunc(slices.Clone(shown), func(foreign *tool.Tool) bool { return !slices.Contains(found, foreign.Name) })
		shown = slices.Insert(shown, 0, tool.SearchAmong(t.tools.foreign))
	}
	t.tools.offered = append(t.tools.offered, shown...)
}

// lacks reports whether a tool is not for the turn's place in a team.
func (t *turn) lacks(offered *tool.Tool) bool {
	switch {
	case t.worker != nil:
		return offered == tool.TeamRun || offered == tool.TeamAsk || !t.worker.allows(offered)
	case t.leads(): // its plan is the team
		return offered.Effect != guard.Reads || slices.Contains([]string{tool.PlanUpdate, "shell.jobs", "project.checks"}, offered.Name)
	}
	return offered == tool.TeamRun
}

// enabled returns the tools that are not turned off.
func (s Settings) enabled(tools []*tool.Tool) []*tool.Tool {
	return slices.DeleteFunc(tools, func(t *tool.Tool) bool { return s.Disabled[t.Name] != "" })
}

func (s toolset) forModel() (tools []model.Tool) {
	for _, offered := range s.offered {
		tools = append(tools, model.Tool{Name: model.WireName(offered.Name), Description: offered.Description, Schema: offered.Schema()})
	}
	return tools
}

// dottedName returns the name that users know for a name on the wire.
func (s toolset) dottedName(name string) string {
	wired := model.WireName(name)
	for _, known := range slices.Concat(tool.All(), s.offered, s.foreign) {
		if model.WireName(known.Name) == wired {
			return known.Name
		}
	}
	return name
}

func (t *turn) findTool(name string) (*tool.Tool, error) {
	if setting := t.Settings.Disabled[name]; setting != "" {
		return nil, guard.Refusal{Layer: guard.Settings, Reason: fmt.Sprintf("%s is turned off by %s", name, setting)}
	}
	for _, known := range slices.Concat(t.tools.offered, t.tools.foreign) {
		if known.Name == name {
			return known, nil
		}
	}
	return nil, fmt.Errorf("unknown tool %q; call one of %s", name, strings.Join(tool.Names(t.tools.offered), ", "))
}
