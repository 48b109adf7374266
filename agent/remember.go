package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"jarvis/agent/event"
	"jarvis/agent/internal/memory"
	"jarvis/agent/internal/news"
	"jarvis/agent/model"
	"jarvis/agent/phrase"
	"jarvis/agent/prompt"
	"jarvis/index/text"
)

// room is what a turn has learnt of how much its model takes.
type room struct {
	scale   float64 // the service's count of tokens over the estimate, if that is higher
	ceiling int     // on the history, since the service refused more
}

const leastBudget = 200

func (r *room) calibrate(request model.Request, shown memory.Memory, usage event.Usage) {
	r.scale = min(float64(usage.InputTokens)/float64(memory.Overhead(request)+shown.Tokens()), 3)
}

// budget returns the tokens that a history may take in a window, with room left for the reply and for the estimate's error.
func (r room) budget(traits model.Traits, request model.Request) int {
	input := traits.ContextTokens - min(traits.OutputTokens, traits.ContextTokens/4)
	return max(int(float64(input)*0.9/max(r.scale, 1))-memory.Overhead(request), leastBudget)
}

// remember returns what the model is to be shown, after compacting it if it is over the budget, or if the service has refused it.
func (t *turn) remember(ctx context.Context, request model.Request, refused *model.Fault) (memory.Memory, error) {
	log, err := t.conversation.read()
	if err != nil {
		return memory.Memory{}, err
	}
	now, traits := memory.Of(log.live), t.traits(refused)
	budget := cmp.Or(t.Settings.Memory.Tokens, t.room.budget(traits, request))
	if refused != nil {
		t.room.ceiling = min(now.Tokens()*2/3, t.room.budget(traits, request))
	}
	own := memory.Tokens(len(t.Prompt))
	tooLong := func() error {
		return unfitPrompt{fmt.Errorf("%s, since the prompt alone takes about %d tokens; shorten the prompt, or save it in a file and name that", refused.Cause, own)}
	}
	if own > traits.ContextTokens && refused != nil {
		return now, tooLong()
	} else if own > traits.ContextTokens { // no compaction would help, and the estimate may be wrong
		return now, nil
	}
	if t.room.ceiling > 0 {
		budget = min(budget, t.room.ceiling)
	}
	fit := func() (memory.Memory, int, bool) {
		fitted, spare, compacted := now.Fit(budget)
		return fitted, spare, compacted && fitted.Tokens() < now.Tokens()*49/50 // less is not worth a broken cache, or another request
	}
	fitted, spare, compacted := fit()
	for refused != nil && !compacted && budget > leastBudget {
		budget /= 2
		fitted, spare, compacted = fit()
	}
	if compacted && fitted.Dropped > 0 && fitted.Content == "" {
		if err := t.recap(ctx, now, &fitted, spare); err != nil {
			return now, err
		}
	}
	if fitted.TokensAfter = fitted.Tokens(); compacted && (fitted.TokensAfter < fitted.TokensBefore || fitted.Dropped > now.Dropped) {
		return fitted, t.conversation.append(fitted.Compaction)
	} else if refused != nil && own > memory.Overhead(request)/2 {
		return now, tooLong()
	} else if refused != nil {
		return now, fmt.Errorf("%s, with nothing left to leave out: the tools and the prompt take about %d tokens; use a model with a larger context", refused.Cause, memory.Overhead(request)+now.Tokens())
	}
	return now, nil
}

// traits returns the model's, with the window that its service has named in this conversation, if it has.
func (t *turn) traits(refused *model.Fault) model.Traits {
	t.agent.mu.Lock()
	defer t.agent.mu.Unlock()
	traits, named, name := t.Settings.Traits, &t.conversation.window, fmt.Sprint(t.Settings.ProviderName, t.Settings.ModelName, t.Settings.Traits)
	if refused != nil && refused.Window > 0 {
		named.model, named.tokens = name, refused.Window
	}
	if named.model == name {
		traits.ContextTokens = named.tokens
	}
	return traits
}

// recap summarises the dropped events if it can, and writes what stands in for them.
func (t *turn) recap(ctx context.Context, was memory.Memory, fitted *memory.Memory, spare int) error {
	const leastShare = 400
	share := max(memory.Bytes(spare/2), leastShare)
	if transcript := was.Transcript(*fitted); t.Settings.Memory.Summariser != nil && transcript != "" {
		if err := t.conversation.append(event.CompactionStart{Tokens: fitted.TokensBefore}); err != nil {
			return err
		}
		switch summary, err := t.summarise(ctx, was.Summary, transcript, share); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil: // the turn is worth more than the summary
			fitted.Note = t.redact("no summary could be made: " + err.Error())
		default:
			fitted.Summary = t.redact(summary)
		}
	}
	return t.restate(ctx, fitted, share)
}

// restate writes a memory's Content: the instruction files that were dropped, its summary, and the plan. The first two get a share of bytes each.
func (t *turn) restate(ctx context.Context, fitted *memory.Memory, share int) error {
	env, err := t.env(ctx)
	if err != nil {
		return err
	}
	log, err := t.conversation.read()
	instructions := prompt.Instructions{Known: news.AwarenessOf(fitted.Events()).Instructions, MaxBytes: min(t.Settings.InstructionBytes, share), Policy: env.Policy}
	instructions.AddUsers(t.Settings.UserDir)
	instructions.AddFor(env.Snapshot, "")
	if fitted.Instructions = instructions.Files; instructions.Cut && share < t.Settings.InstructionBytes {
		fitted.Note = strings.TrimPrefix(fitted.Note+"; "+memory.InstructionsCut, "; ")
	}
	fitted.Content = t.redact(prompt.Wrap("Workspace: "+env.Snapshot.Root()+"\n", instructions.Text, prompt.Recap(text.Prefix(fitted.Summary, share+200), phrase.Checklist(memory.Plan(log.live)))))
	return err
}

func (t *turn) summarise(ctx context.Context, earlier, transcript string, size int) (string, error) {
	settings := t.Settings.Memory
	part := memory.Bytes(room{}.budget(settings.Traits, model.Request{System: prompt.Summariser + earlier}))
	return memory.Summarise(earlier, transcript, size, part, func(request model.Request) (string, error) {
		reply, err := t.persist(ctx, settings.Summariser, request, func(model.Piece) {})
		if fault, ok := errors.AsType[*model.Fault](err); ok && fault.Kind == model.Overrun && reply.Content != "" {
			return reply.Content, nil
		}
		return reply.Content, cmp.Or(err, t.count(reply.Usage))
	})
}
