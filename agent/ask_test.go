package agent_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"jarvis/agent/event"
	. "jarvis/agent/model/modeltest"
	"jarvis/agent/phrase"
	. "jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
	"jarvis/lsp/wire"
)

func failing(status int, header, value, message string) Step {
	return Step{Status: status, Header: http.Header{header: {value}}, Body: `{"error":{"message":"` + message + `"}}`}
}

var overloaded = failing(503, "Retry-After-Ms", "7", "overloaded")

func TestPassingFaultsAreRetriedAndTheWaitIsShown(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, overloaded, failing(429, "Retry-After-Ms", "9", "slow down"), Say("at last"))
	log := w.Connect().Run(wire.TurnParams{})
	Equal(t, log.End(), completed)
	retries := All[event.Retry](log)
	Equal(t, []int64{retries[0].WaitMS, retries[1].WaitMS}, []int64{7, 9})
	Contains(t, phrase.Retry(retries[1]), "retry 2 of 6", "slow down")
	Equal(t, w.Model.Last().Body, w.Model.Requests()[0].Body)
}

func TestFaultsThatEndTheTurn(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		script  []Step
		retries int
	}{
		"gave up after 7 attempts ([provider].retries)": {slices.Repeat([]Step{overloaded}, 7), 6},
		"asks for a wait of 1h":                         {[]Step{failing(429, "Retry-After", "3600", "later")}, 0},
		"replies were empty":                            {[]Step{{}, {Text: " "}}, 0},
		"no such thing":                                 {[]Step{failing(400, "X", "", "no such thing")}, 0},
		"output limit":                                  {slices.Repeat([]Step{{Text: "and", Finish: "length"}}, 3), 0},
	} {
		w := Start(t, cart, append(c.script, Say("went on"))...)
		client := w.Connect()
		log := client.Run(wire.TurnParams{})
		Contains(t, log.End().(event.Error).Message, want)
		Equal(t, len(All[event.Retry](log)), c.retries)
		Equal(t, resume(client).End(), completed)
	}
}

func TestCancelEndsAWait(t *testing.T) {
	t.Parallel()
	c := Start(t, cart, failing(429, "Retry-After", "500", "later")).Connect()
	turn := Must(c, wire.TurnStart, mode("review"))
	Equal(t, Await[event.Retry](c, &turn).WaitMS, 500_000)
	Must(c, wire.TurnCancel, wire.ConversationParams{})
	Equal(t, c.Finish(turn).End(), event.Data(event.Done{Outcome: event.Cancelled}))
}

func TestAStreamCutInsideACallRunsNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Step{Text: "half", Calls: slices.Concat(mendCount.Calls, mendTotal.Calls), Cut: true}, mendTotal, Say("done"))
	log := w.Connect("JARVIS_VERIFY=off").Run(mode("auto"))
	Equal(t, log.End(), completed)
	Equal(t, []int{len(All[event.Retry](log)), len(All[event.ToolStart](log))}, []int{1, 1})
	Contains(t, Read(t, w.Root, "cart.py"), "sum(items)", "return -1")
	Lacks(t, w.Model.Last().Text(), "half")
}

func TestASilentStreamTimesOut(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Step{Calls: mendTotal.Calls, Hold: make(chan struct{})})
	Write(t, w.Home, ".config/jarvis/config.toml", "[provider]\nsilence_ms = 50\nretries = 0\n")
	log := w.Connect().Run(wire.TurnParams{})
	Contains(t, log.End().(event.Error).Message, "silence_ms")
	Equal(t, All[event.ToolStart](log), nil)
}

func TestAReplyOverTheOutputLimitRunsNothingAndTheTurnGoesOn(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Step{Calls: mendTotal.Calls, Finish: "length"}, Say("smaller"))
	log := w.Connect().Run(mode("auto"))
	Equal(t, log.End(), completed)
	Equal(t, All[event.ToolStart](log), nil)
	Contains(t, w.Model.Last().Text(), "reached the output limit")
}

func TestAnEmptyReplyIsAskedForAgainOnce(t *testing.T) {
	t.Parallel()
	w := Start(t, cart, Step{}, readCart, Step{})
	Equal(t, w.Connect().Run(wire.TurnParams{}).End(), completed)
	Equal(t, strings.Count(w.Model.Last().Text(), "Your last reply was empty"), 1)
}

func TestACallDeliveredTwiceRunsOnceAndAReusedIDIsANewCall(t *testing.T) {
	t.Parallel()
	add := Use("todo.add", `{"title":"a < b \\u003c"}`)
	w := Start(t, cart, Step{Calls: slices.Repeat(add.Calls, 2), SameID: true}, add, Say("done"))
	c := w.Connect()
	ends := All[event.ToolEnd](c.Run(wire.TurnParams{}))
	Equal(t, len(ends), 2)
	Equal(t, ends[0].ID == ends[1].ID, false)
	Equal(t, len(Must(c, wire.TodoList, wire.TodoQuery{}).Todos), 2)
	Equal(t, w.Model.Last().Messages[3].ToolCalls[0].Function.Arguments, `{"title":"a < b \\u003c"}`)
}

func TestAModelThatGoesInCirclesIsWarnedThenStopped(t *testing.T) {
	t.Parallel()
	circle := []Step{readCart, Use("fs.list", Args{})}
	w := Start(t, cart, slices.Repeat(circle, 5)...)
	Equal(t, w.Connect().Run(wire.TurnParams{}).End(), event.Data(event.Done{Outcome: event.Repeating}))
	requests := w.Model.Requests()
	Lacks(t, requests[5].Text(), "the same calls")
	Contains(t, requests[6].Text(), "the same calls")
	Equal(t, strings.Count(w.Model.Last().Text(), "the same calls"), 1)

	// The same call is no circle while its result changes.
	w.Model.Add(append(slices.Repeat([]Step{Use("todo.add", Args{"title": "more"})}, 7), Say("done"))...)
	Equal(t, w.Connect().Run(wire.TurnParams{}).End(), completed)
	Lacks(t, w.Model.Last().Text(), "the same calls")
}

func TestImagesGoWithAPrompt(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	Check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	with := func(data []byte) wire.TurnParams {
		return wire.TurnParams{Prompt: "look", Images: []wire.Image{{Data: data}}}
	}
	w := Start(t, cart, Say("a dot"), Say("still a dot"), failing(400, "X", "", "no images here"), Say("fine"))
	c := w.Connect()
	c.Run(with(picture.Bytes()))
	w.StartDaemon()
	c = w.Connect()
	c.Run(wire.TurnParams{Continue: true})
	Equal(t, w.Model.Last().Images, []event.Image{{MediaType: "image/png", Data: picture.Bytes()}})

	Refused(c, wire.TurnStart, with([]byte("<svg/>")), "not PNG")
	Refused(c, wire.TurnStart, with(make([]byte, 10<<20+1)), "[limits].image_bytes")
	c.Run(with(picture.Bytes()))
	c.Run(wire.TurnParams{Continue: true})
	Equal(t, w.Model.Last().Images, nil) // or the refusal would recur for ever
}
