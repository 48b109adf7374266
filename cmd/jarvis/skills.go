package main

import (
	"github.com/spf13/cobra"

	"jarvis/daemon/client"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

func (a *app) skillsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "skills", Short: "List the skills in effect; a prompt calls for one as $NAME", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.connected(cmd.Context(), func(c *client.Client) error {
				listed, err := client.Call(cmd.Context(), c, wire.SkillList, wire.None{})
				if err != nil {
					return err
				}
				for _, problem := range listed.Problems {
					a.note(problem)
				}
				return a.result(listed.Skills, func() { a.drawSkills(listed.Skills) })
			})
		},
	}
}

func (a *app) drawSkills(skills []wire.Skill) {
	if len(skills) == 0 {
		a.err.printf("No skills. Put one in .agents/skills/NAME/SKILL.md, here or in your home folder, or see `jarvis plugin marketplace`.\n")
	}
	for _, s := range skills {
		a.out.printf("%s %s\n  %s\n", a.out.accent(clean(s.Name)), a.out.faint("("+clean(s.Source)+")"), clean(text.Abridge(s.Description, 2*maxPreview)))
	}
}
