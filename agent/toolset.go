package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/guard"
	"jarvis/agent/internal/memory"
	"jarvis/agent/model"
	"jarvis/agent/skill"
	"jarvis/agent/tool"
)

// Foreign tools past these are searched for. Models choose worse among many, and some services take only 128.
const (
	maxForeign      = 40
	maxForeignBytes = 32 << 10
)

// These are enough for most tasks. In a small window the others are searched for, or no room would be left for the work.
var essentialTools = []string{"fs.read", "fs.list", "code.grep", "code.symbol", "fs.edit", "fs.write", "shell.exec", tool.UserAsk, tool.SkillLoad.Name, tool.TeamRun.Name}

// A toolset is what one step can call.
type toolset struct {
	offered []*tool.Tool
	others  []*tool.Tool // that a search may find, whether offered yet or not
}

// equip chooses the tools of the next step. found names those that searches have found, the latest last.
func (t *turn) equip(ctx context.Context, found []string) {
	own := append(t.Settings.enabled(tool.All()), tool.SkillLoad, tool.TeamAsk, tool.TeamRun)
	own = slices.DeleteFunc(own, t.lacks)
	var foreign []*tool.Tool
	if t.Settings.Foreign != nil && t.Settings.Mode != guard.Deny && !t.leads() { // or none could be called, so no server need start
		foreign = slices.DeleteFunc(tool.Adopt(t.Settings.Foreign(ctx)), t.lacks)
	}
	switch window := t.traits(nil).ContextTokens; {
	case memory.Tokens(tool.Size(own)) > window/4:
		isEssential := func(offered *tool.Tool) bool {
			return slices.Contains(essentialTools, offered.Name) || t.Plan && offered.Name == tool.PlanUpdate
		}
		t.tools = searching(chosen(own, isEssential), append(slices.DeleteFunc(own, isEssential), foreign...), found, tool.MaxFound)
	case len(foreign) > maxForeign || tool.Size(foreign) > min(maxForeignBytes, window):
		t.tools = searching(own, foreign, found, maxForeign)
	default:
		t.tools = toolset{offered: append(own, foreign...)}
	}
}

// searching offers some tools, a search among the others, and the last few that it has found.
func searching(offered, others []*tool.Tool, found []string, few int) toolset {
	found = found[max(len(found)-few, 0):]
	shown := chosen(others, func(other *tool.Tool) bool { return slices.Contains(found, other.Name) })
	return toolset{slices.Concat(offered, []*tool.Tool{tool.SearchAmong(others)}, shown), others}
}

func chosen(tools []*tool.Tool, test func(*tool.Tool) bool) []*tool.Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(t *tool.Tool) bool { return !test(t) })
}

// lacks reports whether a tool is of no use to the turn, or not for its place in a team.
func (t *turn) lacks(offered *tool.Tool) bool {
	switch {
	case offered.Name == tool.UserAsk && t.Attended == nil:
		return true
	case offered == tool.SkillLoad && !slices.ContainsFunc(t.Settings.Skills, func(s skill.Skill) bool { return !s.OnlyByUser }):
		return true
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
	for _, known := range slices.Concat(tool.All(), s.offered, s.others) {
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
	for _, known := range slices.Concat(t.tools.offered, t.tools.others) {
		if known.Name == name {
			return known, nil
		}
	}
	return nil, fmt.Errorf("unknown tool %q; call one of %s", name, strings.Join(tool.Names(t.tools.offered), ", "))
}
