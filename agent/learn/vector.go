package learn

import (
	"context"
	"math"
	"slices"

	"jarvis/agent/event"
	"jarvis/agent/model"
	"jarvis/index/text"
)

// A Vector is a task's embedding, in a signed byte for each dimension.
type Vector struct {
	Model  string  `json:"model"`
	Values []byte  `json:"values"`
	Length float64 `json:"length"`
}

// VectorOf packs a model's embedding.
func VectorOf(name string, values []float32) Vector {
	v, largest := Vector{Model: name, Values: make([]byte, len(values))}, float64(math.SmallestNonzeroFloat32)
	for _, value := range values {
		largest = max(largest, math.Abs(float64(value)))
	}
	for i, value := range values {
		v.Values[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
	}
	v.Length = math.Sqrt(float64(v.dot(v)))
	return v
}

func (v Vector) dot(other Vector) (sum int64) {
	values := other.Values[:len(v.Values)]
	for i, value := range v.Values {
		sum += int64(int8(value)) * int64(int8(values[i]))
	}
	return sum
}

func (v Vector) comparable(other Vector) bool {
	return v.Length > 0 && other.Length > 0 && v.Model == other.Model && len(v.Values) == len(other.Values)
}

func (v Vector) cosine(other Vector) float64 {
	return float64(v.dot(other)) / (v.Length * other.Length)
}

// Some models put unlike texts at a cosine of 0.1, and some at 0.8. These tasks show where one does.
var unlikeTasks = []string{
	"Add a dark theme to the settings page", "Fix the crash when the config file is empty",
	"Speed up the monthly invoice report", "Write tests for the date parser",
	"Upgrade the logging library", "Retry failed uploads after a delay",
	"Rename the user table to accounts", "Document how to build on Windows",
}

const maxEmbedded = 1000 // small models take about 256 tokens, and some servers refuse more

func embed(ctx context.Context, e model.Embedder, tasks []string) (vectors []Vector, usage event.Usage, err error) {
	tasks = slices.Clone(tasks)
	for i, task := range tasks {
		tasks[i] = text.Prefix(task, maxEmbedded)
	}
	embedded, usage, err := e.Embed(ctx, tasks)
	for _, values := range embedded {
		vectors = append(vectors, VectorOf(e.Name(), values))
	}
	return vectors, usage, err
}

// embed returns the vectors of some tasks. The first time, it also learns the model's floor.
func (l *Library) embed(ctx context.Context, e model.Embedder, tasks []string) ([]Vector, event.Usage, error) {
	if _, known := l.floors.Load(e.Name()); known {
		return embed(ctx, e, tasks)
	}
	vectors, usage, err := embed(ctx, e, slices.Concat(tasks, unlikeTasks))
	if err != nil {
		return nil, usage, err
	}
	sum, pairs, unlike := 0.0, 0, vectors[len(tasks):]
	for i, v := range unlike {
		for _, other := range unlike[:i] {
			if v.comparable(other) {
				sum, pairs = sum+v.cosine(other), pairs+1
			}
		}
	}
	l.floors.Store(e.Name(), min(sum/float64(max(pairs, 1)), 0.99))
	return vectors[:len(tasks)], usage, nil
}

// vectorComparer returns the cosine of a vector with others, on a scale that has unlike tasks at 0.
func (l *Library) vectorComparer(v Vector) func(other Vector) (near float64, known bool) {
	stored, calibrated := l.floors.Load(v.Model)
	floor, _ := stored.(float64)
	return func(other Vector) (float64, bool) {
		if !calibrated || !v.comparable(other) {
			return 0, false
		}
		return (v.cosine(other) - floor) / (1 - floor), true
	}
}

// Embed gives vectors to the tasks that have none of this model's, the newest first.
func (l *Library) Embed(ctx context.Context, s Settings) (usage event.Usage, err error) {
	if s.Embedder == nil {
		return usage, nil
	}
	l.embedding.Lock()
	defer l.embedding.Unlock()
	var lacking []*entry
	err = l.reading(ctx, func() {
		lacking = l.where(func(e *entry) bool { return e.isTask() && e.Vector.Model != s.Embedder.Name() })
	})
	const batchSize = 32
	for batch := range slices.Chunk(lacking, batchSize) {
		var tasks []string
		for _, e := range batch {
			tasks = append(tasks, e.Record.Task)
		}
		vectors, used, err := l.embed(ctx, s.Embedder, tasks)
		usage = usage.Plus(used)
		for i := 0; i < len(vectors) && err == nil; i++ {
			err = l.amend(ctx, batch[i].ID, func(m *Memory) { m.Vector = vectors[i] })
		}
		if err != nil {
			return usage, err
		}
	}
	return usage, err
}
