package acp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"jarvis/daemon/internal/redial"
	"jarvis/index/text"
	"jarvis/lsp/wire"
)

// prompt carries a command out, answers the question that waits, or else runs a turn.
func (s *session) prompt(ctx context.Context, blocks []sdk.ContentBlock) (sdk.StopReason, error) {
	s.prompting.Lock()
	defer s.prompting.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer s.offerCommands() // skills may have come or gone
	params, err := s.read(blocks)
	if err != nil {
		return "", err
	}
	if s.turn != nil && s.answer(ctx, params.Prompt) {
		return s.follow(ctx)
	}
	switch strings.TrimSpace(params.Prompt) {
	case "":
		return "", errors.New("the prompt has no text; say what to do")
	case "/review":
		return sdk.StopReasonEndTurn, s.review(ctx)
	case "/undo":
		return sdk.StopReasonEndTurn, s.undo(ctx)
	}
	command := strings.Fields(params.Prompt)[0]
	switch rest := strings.TrimSpace(strings.Replace(params.Prompt, command, "", 1)); command {
	case "/feedback":
		return sdk.StopReasonEndTurn, s.rate(ctx, rest)
	case "/team":
		if params.Prompt, params.Team = rest, true; rest == "" {
			return "", errors.New("the team has no task; write it after /team")
		}
	}
	if err := s.begin(ctx, params); err != nil {
		return "", err
	}
	return s.follow(ctx)
}

// answer reports false if another door has answered or cancelled first.
func (s *session) answer(ctx context.Context, content string) bool {
	_, err := redial.Call(ctx, s.daemon, wire.QuestionAnswer, wire.Answer{Conversation: s.conversation(), ID: s.turn.question, Content: content})
	if err != nil {
		s.turn = nil
	}
	return err == nil
}

func (s *session) begin(ctx context.Context, params wire.TurnParams) error {
	ctx = context.WithoutCancel(ctx) // or a turn could begin that nobody would know to cancel
	if !s.stored {
		if _, err := redial.Call(ctx, s.daemon, wire.ConversationCreate, wire.CreateParams{ID: s.conversation()}); err != nil {
			return err
		}
		s.stored = true
	}
	params.Conversation, params.Attended = s.conversation(), true
	s.applyMode(&params)
	place, err := redial.Call(ctx, s.daemon, wire.TurnStart, params)
	if err == nil {
		s.turn = newTurn(s, place)
	}
	return err
}

// read writes the blocks as one prompt. A file of the workspace becomes a mention, so that the model sees it with the draft on top.
func (s *session) read(blocks []sdk.ContentBlock) (params wire.TurnParams, _ error) {
	var quoted string
	for _, block := range blocks {
		switch {
		case block.Text != nil:
			params.Prompt += block.Text.Text
		case block.ResourceLink != nil:
			name, _ := s.mention(block.ResourceLink.Uri)
			params.Prompt += name
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			resource := block.Resource.Resource.TextResourceContents
			name, whole := s.mention(resource.Uri)
			if params.Prompt += name; !whole {
				quoted += fmt.Sprintf("\n\n<attached from=%q>\n%s\n</attached>", resource.Uri, resource.Text)
			}
		case block.Image != nil:
			data, err := base64.StdEncoding.DecodeString(block.Image.Data)
			if err != nil {
				return params, fmt.Errorf("an image is not base64 (%w); attach it again", err)
			}
			params.Images = append(params.Images, wire.Image{Data: data})
		default:
			return params, errors.New("only text, files and images can go in a prompt; take the other attachment out")
		}
	}
	params.Prompt = strings.TrimSpace(params.Prompt) + quoted
	return params, nil
}

// mention also reports whether that covers all that the address stands for, which it does not for a selection.
func (s *session) mention(address string) (written string, whole bool) {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		if path, err := filepath.Rel(s.root, parsed.Path); err == nil && filepath.IsLocal(path) {
			return ` @"` + path + `" `, parsed.Fragment+parsed.RawQuery == ""
		}
	}
	return " " + address + " ", false
}

func (s *session) undo(ctx context.Context) error {
	if !s.stored {
		s.say("Nothing has landed from this conversation.")
		return nil
	}
	undone, err := redial.Call(ctx, s.daemon, wire.LandingUndo, wire.UndoParams{Conversation: s.conversation()})
	if err == nil {
		s.say("Took back %s.", text.Count(len(undone.Hunks), "hunk"))
	}
	return err
}

func (s *session) rate(ctx context.Context, said string) error {
	if !s.stored {
		return errors.New("this conversation has no turn to rate; send a prompt first")
	}
	rating, why, _ := strings.Cut(said, " ")
	m, err := redial.Call(ctx, s.daemon, wire.TurnRate, wire.FeedbackParams{Conversation: s.conversation(), Rating: rating, Content: why})
	if err == nil {
		s.say("Remembered as %s %s.", m.Kind, m.ID)
	}
	return err
}

// offerCommands lists skills too, since a prompt can call for one as /NAME.
func (s *session) offerCommands() {
	taking := func(hint string) *sdk.AvailableCommandInput {
		return &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: hint}}
	}
	commands := []sdk.AvailableCommand{
		{Name: "review", Description: "Decide on the pending hunks"},
		{Name: "undo", Description: "Take back the last landing"},
		{Name: "team", Description: "Give a task to a team of agents", Input: taking("the task")},
		{Name: "feedback", Description: "Rate the last turn", Input: taking("good or bad, and why")},
	}
	listed, _ := redial.Call(s.life, s.daemon, wire.SkillList, wire.None{}) // the next prompt names the fault
	for _, skill := range listed.Skills {
		commands = append(commands, sdk.AvailableCommand{Name: skill.Name, Description: skill.Description, Input: taking("what to use it on")})
	}
	s.tell(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: commands}})
}
