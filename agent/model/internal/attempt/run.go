package attempt

import (
	"context"
	"errors"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/model"
)

// Run asks for a reply. A service may bind a seal to an account, or to all that came before it,
// which compaction or a new tool changes. If it refuses one, Run asks once more without any,
// and the reply's layout keeps them out of later requests.
func Run(ctx context.Context, endpoint model.Endpoint, request model.Request, stream func(model.Piece), exchange Exchange) (model.Reply, error) {
	source := endpoint.Source()
	request.Messages = slices.Clone(request.Messages)
	for i, m := range slices.Backward(request.Messages) {
		if m.Layout.Voids && m.Layout.Source == source {
			unseal(request.Messages[:i])
			break
		}
	}
	reply, err := exchange.try(ctx, endpoint, request, stream)
	if fault, ok := errors.AsType[*model.Fault](err); !ok || !fault.StaleSeal {
		return reply, err
	}
	unseal(request.Messages)
	if reply, err = exchange.try(ctx, endpoint, request, stream); err == nil {
		reply.Layout.Source, reply.Layout.Voids = source, true
	}
	return reply, err
}

func unseal(messages []model.Message) {
	for i := range messages {
		messages[i].Layout = event.Layout{}
	}
}
