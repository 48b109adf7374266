package health

import (
	"fmt"
	"math"
	"slices"

	"jarvis/agent/event"
)

const (
	maxEvidence = 3
	goodEnough  = 90 // a score from here up needs no action
)

var confidences = []string{"low", "medium", "high"}

// Report scores what has been added.
func (t *Tally) Report() event.Health {
	h := event.Health{Confidence: "none", Summary: "There is no history to score yet; run a turn first.", Actions: []string{}}
	var scores []int
	for c, names := range [...][2]string{
		turns: {"turns", "finishing turns"}, tools: {"tools", "tools working"}, edits: {"edits", "edits accepted"}, checks: {"checks", "checks passing"},
	} {
		scored, action := score(t.latest(capability(c)))
		scored.Name, scored.Title = names[0], names[1]
		if h.Capabilities = append(h.Capabilities, scored); scored.Score == nil {
			continue
		}
		if *scored.Score < goodEnough {
			h.Actions = append(h.Actions, action)
		}
		if len(scores) == 0 || slices.Index(confidences, scored.Confidence) < slices.Index(confidences, h.Confidence) {
			h.Confidence = scored.Confidence
		}
		scores = append(scores, *scored.Score)
	}
	if len(scores) > 0 {
		sum := 0
		for _, s := range scores {
			sum += s
		}
		h.Score = new(percent(float64(sum) / 100 / float64(len(scores))))
		h.Summary = fmt.Sprintf("%d of 100, with %s confidence", *h.Score, h.Confidence)
	}
	return h
}

// score also returns the action for the commonest kind of failure.
func score(outcomes []outcome) (c event.Capability, action string) {
	c = event.Capability{Sample: len(outcomes), High: 100, Confidence: "none", Evidence: []event.Evidence{}}
	failures := map[string]int{}
	for _, o := range outcomes {
		if o.action == "" {
			c.Good++
			continue
		}
		if failures[o.action]++; failures[o.action] > failures[action] {
			action = o.action
		}
		if len(c.Evidence) < maxEvidence && !slices.Contains(c.Evidence, o.Evidence) {
			c.Evidence = append(c.Evidence, o.Evidence)
		}
	}
	if c.Sample > 0 {
		low, high := wilson(float64(c.Good), float64(c.Sample))
		c.Score, c.Low, c.High = new(percent(float64(c.Good)/float64(c.Sample))), percent(low), percent(high)
		switch width := c.High - c.Low; {
		case width <= 15:
			c.Confidence = "high"
		case width <= 30:
			c.Confidence = "medium"
		default:
			c.Confidence = "low"
		}
	}
	return c, action
}

// wilson returns the 95% score interval of a proportion, which unlike the normal one is sound for few trials.
func wilson(good, n float64) (low, high float64) {
	const z = 1.96
	middle, spread := good+z*z/2, z*math.Sqrt(good*(n-good)/n+z*z/4)
	return (middle - spread) / (n + z*z), (middle + spread) / (n + z*z)
}

func percent(share float64) int { return int(math.Round(100 * share)) }
