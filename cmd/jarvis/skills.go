package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"jarvis/agent/skill"
	"jarvis/cmd/jarvis/internal/render"
	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) skillsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return a.withSkills(cmd.Context(), func(_ *client.Client, listed wire.Skills) error {
			for _, problem := range listed.Problems {
				a.note(problem)
			}
			return a.result(listed.Skills, func() { a.drawSkills(listed.Skills) })
		})
	}
	cmd := &cobra.Command{Use: "skills", Short: "List, show and forget skills; a prompt calls for a written one as $NAME", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the written skills, then those that Jarvis forged", Args: cobra.NoArgs, RunE: list},
		a.skillCommand("show NAME", "Print a skill's SKILL.md", a.showSkill),
		a.skillCommand("forget NAME", "Erase a forged skill", a.forgetSkill),
	)
	return cmd
}

func (a *app) withSkills(ctx context.Context, use func(*client.Client, wire.Skills) error) error {
	return a.connected(ctx, func(c *client.Client) error {
		listed, err := client.Call(ctx, c, wire.SkillList, wire.None{})
		if err != nil {
			return err
		}
		listed.Skills = append(listed.Skills, listed.Forged...)
		return use(c, listed)
	})
}

func (a *app) skillCommand(use, short string, run func(context.Context, *client.Client, wire.Skill) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withSkills(cmd.Context(), func(c *client.Client, listed wire.Skills) error {
				at := slices.IndexFunc(listed.Skills, func(s wire.Skill) bool { return s.Name == args[0] || s.ID == args[0] })
				if at < 0 {
					return fmt.Errorf("there is no skill %q; `jarvis skills` lists them", args[0])
				}
				return run(cmd.Context(), c, listed.Skills[at])
			})
		},
	}
}

// A shownSkill has one shape, whether it was written or forged.
type shownSkill struct {
	wire.Skill
	Content string `json:"content"`
}

func (a *app) showSkill(ctx context.Context, c *client.Client, s wire.Skill) error {
	if s.ID != "" { // a forged skill is a memory
		m, err := client.Call(ctx, c, wire.MemoryGet, wire.MemoryParams{ID: s.ID})
		if err != nil {
			return err
		}
		return a.result(shownSkill{s, m.Detail}, func() { a.drawWholeMemory(m) })
	}
	raw, err := os.ReadFile(filepath.Join(s.Path, skill.File))
	if err != nil {
		return err
	}
	content := string(text.Decode(raw))
	return a.result(shownSkill{s, content}, func() { a.out.Printf("%s", render.Clean(content)) })
}

func (a *app) forgetSkill(ctx context.Context, c *client.Client, s wire.Skill) error {
	if s.ID == "" {
		return fmt.Errorf("%s was written, not learnt (%s); remove %s, or its plugin", s.Name, s.Source, s.Path)
	}
	return show(ctx, a, c, wire.MemoryForget, wire.MemoryParams{ID: s.ID}, a.drawForgotten)
}

func (a *app) drawSkills(skills []wire.Skill) {
	if len(skills) == 0 {
		a.err.Printf("No skills. Put one in .agents/skills/NAME/SKILL.md, here or in your home folder, or see `jarvis plugin marketplace`.\n")
	}
	for _, s := range skills {
		source := s.Source
		if s.ID != "" {
			source += " as " + s.ID + ", " + s.State
		}
		a.out.Printf("%s %s\n  %s\n", a.out.Accent(render.Clean(s.Name)), a.out.Faint("("+render.Clean(source)+")"), render.Clean(text.Abridge(s.Description, 2*render.MaxPreview)))
	}
}
