package learn

import "context"

// The defaults.
const (
	Alike       = alike
	MaxRecalled = maxRecalled
)

var Blend = blend

// Likeness returns, by id, how like each stored task is to one, by words and by vectors.
func (l *Library) Likeness(ctx context.Context, s Settings, task string) (map[string][2]float64, error) {
	vectors, _, err := l.embed(ctx, s.Embedder, []string{task})
	if err != nil {
		return nil, err
	}
	all := map[string][2]float64{}
	return all, l.reading(ctx, func() {
		byWords, byVectors := l.words.comparer(l.words.terms(task)), l.vectorComparer(vectors[0])
		for id, e := range l.entries {
			near, _ := byVectors(e.Vector)
			all[id] = [2]float64{byWords(e.terms), near}
		}
	})
}
