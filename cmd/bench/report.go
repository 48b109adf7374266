package main

import (
	"fmt"
	"slices"
	"time"
)

// A report prints each figure beside its target, as a row of a Markdown table.
type report struct {
	started, missed bool
}

func (r *report) row(measure, figure, target string, ratio float64) {
	if !r.started {
		fmt.Println("\n| Measure | Figure | Target | Figure / target |\n|---|---|---|---|")
		r.started = true
	}
	verdict := ""
	if ratio > 1 {
		verdict, r.missed = " MISSED", true
	}
	fmt.Printf("| %s | %s | %s | %.2f%s |\n", measure, figure, target, ratio, verdict)
}

func (r *report) time(measure string, took time.Duration, rule string, limit time.Duration) {
	r.row(measure, duration(took), rule+" = "+duration(limit), float64(took)/float64(limit))
}

func (r *report) size(measure string, bytes, limit int64) {
	r.row(measure, fmt.Sprintf("%d MiB", bytes>>20), fmt.Sprintf("%d MiB", limit>>20), float64(bytes)/float64(limit))
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d >= 10*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

// median calls measure so many times, with the number of each.
func median(runs int, measure func(run int) time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure(i)
	}
	slices.Sort(times)
	return times[runs/2]
}

// alternating gives the medians of two measures that take turns. A shared machine's speed drifts by a third within seconds, and so it does for both.
func alternating(runs int, first, second func(run int) time.Duration) (time.Duration, time.Duration) {
	seconds := make([]time.Duration, runs)
	firsts := median(runs, func(run int) time.Duration {
		took := first(run)
		seconds[run] = second(run)
		return took
	})
	return firsts, median(runs, func(run int) time.Duration { return seconds[run] })
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func medianOf(runs int, work func()) time.Duration {
	return median(runs, func(int) time.Duration { return timed(work) })
}
