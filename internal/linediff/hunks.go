package linediff

import (
	"slices"
	"strings"
)

// A Hunk replaces the lines from Start up to End with New.
type Hunk struct {
	Start, End int
	New        []string
}

// Hunks returns the changes from before to after, in a form that is safe to
// merge. Each line must end with a line break.
//
// Next to a repeated line, such as a blank one, a diff can put the same change
// in several places. So only lines that occur once are matched, and a hunk
// covers every place where its change could be.
func Hunks(before, after []string) (hunks []Hunk) {
	start := 0
	addGap := func(end int, replacement []string) {
		old := before[start:end]
		if slices.Equal(old, replacement) {
			return
		}
		shorter, prefix, suffix := min(len(old), len(replacement)), 0, 0
		for prefix < shorter && old[prefix] == replacement[prefix] {
			prefix++
		}
		for suffix < shorter && old[len(old)-1-suffix] == replacement[len(replacement)-1-suffix] {
			suffix++
		}
		prefix, suffix = min(prefix, shorter-suffix), min(suffix, shorter-prefix)
		hunks = append(hunks, Hunk{start + prefix, end - suffix, replacement[prefix : len(replacement)-suffix]})
	}
	for anchor := range strings.Lines(anchors(before, after)) {
		end, afterEnd := start+slices.Index(before[start:], anchor), slices.Index(after, anchor)
		addGap(end, after[:afterEnd])
		start, after = end+1, after[afterEnd+1:]
	}
	addGap(len(before), after)
	return hunks
}

// anchors returns the lines that occur once in each text and have not moved.
func anchors(before, after []string) string {
	inBefore, inAfter := Count(before), Count(after)
	single := func(lines []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return inBefore[line] != 1 || inAfter[line] != 1 }), "")
	}
	var kept strings.Builder
	candidates, done := single(before), 0
	for _, edit := range Edits(candidates, single(after)) {
		kept.WriteString(candidates[done:edit.Start])
		done = edit.End
	}
	return kept.String() + candidates[done:]
}

// Count returns how often each line occurs.
func Count(lines []string) map[string]int {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line]++
	}
	return counts
}
