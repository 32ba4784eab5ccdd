package pull

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-envai/internal/linediff"
)

// mergeText merges line by line. The final line breaks are merged apart, so
// that a server that trims them does not seem to have edited the last line.
func mergeText(base, ours, theirs string) (string, bool) {
	split := func(text string) (lines []string, ending string) {
		trimmed := strings.TrimRight(text, "\n")
		return slices.Collect(strings.Lines(trimmed + "\n")), text[len(trimmed):]
	}
	baseLines, baseEnding := split(base)
	ourLines, ending := split(ours)
	theirLines, theirEnding := split(theirs)
	if ending == baseEnding {
		ending = theirEnding
	}
	merged, ok := mergeLines(baseLines, ourLines, theirLines)
	if !ok {
		return "", false
	}
	// The base stays the same until the next apply, so another pull must be able
	// to see that the result has their edit. If it cannot, the result was a guess.
	again, ok := mergeLines(baseLines, merged, theirLines)
	return strings.TrimSuffix(strings.Join(merged, ""), "\n") + ending, ok && slices.Equal(again, merged)
}

func mergeLines(base, ours, theirs []string) ([]string, bool) {
	var merged []linediff.Hunk
	hunks := slices.Concat(sided(true, linediff.Hunks(base, ours)), sided(false, linediff.Hunks(base, theirs)))
	slices.SortStableFunc(hunks, func(a, b sidedHunk) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for len(hunks) > 0 {
		// Take the hunks that touch or overlap each other.
		count, end := 1, hunks[0].End
		for ; count < len(hunks) && hunks[count].Start <= end; count++ {
			end = max(end, hunks[count].End)
		}
		resolved, ok := resolve(base, hunks[:count], end)
		if !ok {
			return nil, false
		}
		merged, hunks = append(merged, resolved...), hunks[count:]
	}
	lines := region{base, 0, len(base), merged}.lines()
	return lines, agreesOnSingleLines(base, ours, theirs, lines)
}

type sidedHunk struct {
	linediff.Hunk
	isOurs bool
}

func sided(isOurs bool, hunks []linediff.Hunk) (marked []sidedHunk) {
	for _, hunk := range hunks {
		marked = append(marked, sidedHunk{hunk, isOurs})
	}
	return marked
}

// resolve chooses among sorted hunks that touch or overlap each other.
func resolve(base []string, hunks []sidedHunk, end int) (chosen []linediff.Hunk, ok bool) {
	ours := region{base: base, start: hunks[0].Start, end: end}
	theirs, ok := ours, true
	for i, hunk := range hunks {
		if hunk.isOurs {
			ours.hunks = append(ours.hunks, hunk.Hunk)
		} else {
			theirs.hunks = append(theirs.hunks, hunk.Hunk)
		}
		if i == 0 {
			chosen = append(chosen, hunk.Hunk)
		} else if previous := hunks[i-1]; !reflect.DeepEqual(previous.Hunk, hunk.Hunk) {
			// An insertion may not even touch another hunk, because their order is then a guess.
			ok = ok && previous.End == hunk.Start && previous.Start < previous.End && hunk.Start < hunk.End
			chosen = append(chosen, hunk.Hunk)
		}
	}
	switch {
	case ours.includes(theirs):
		return ours.hunks, true
	case theirs.includes(ours):
		return theirs.hunks, true
	}
	return chosen, ok
}

// A region is what one side did to the lines of the base from start to end.
type region struct {
	base       []string
	start, end int
	hunks      []linediff.Hunk
}

func (r region) lines() (lines []string) {
	done := r.start
	for _, hunk := range r.hunks {
		lines, done = append(append(lines, r.base[done:hunk.Start]...), hunk.New...), hunk.End
	}
	return append(lines, r.base[done:r.end]...)
}

// includes reports whether this side made the other side's edits too, and
// differs from it only in the lines that the other side left alone.
func (r region) includes(other region) bool {
	if len(other.hunks) == 0 || slices.Equal(r.lines(), other.lines()) {
		return true
	}
	// Each line is found with the line break before it, so that only whole lines match.
	rest, old := "\n"+strings.Join(r.lines(), ""), linediff.Count(r.base[r.start:r.end])
	for _, hunk := range other.hunks {
		// Only a new line shows an edit: a line that is missing may have been reworded, not deleted.
		addsLine := slices.ContainsFunc(hunk.New, func(line string) bool { return old[line] == 0 && !isBlank(line) })
		before, after, found := strings.Cut(rest, "\n"+strings.Join(hunk.New, ""))
		if !addsLine || !found || hunk.Start == r.start && before != "" || hunk.End == r.end && after != "" {
			return false
		}
		rest = "\n" + after
	}
	return true
}

// agreesOnSingleLines checks the lines that no version repeats. It is false if
// both sides added one in different places, or one side moved what the other deleted.
func agreesOnSingleLines(base, ours, theirs, merged []string) bool {
	inBase, inOurs, inTheirs, inMerged := linediff.Count(base), linediff.Count(ours), linediff.Count(theirs), linediff.Count(merged)
	return !slices.ContainsFunc(slices.Concat(ours, theirs), func(line string) bool {
		want := inOurs[line]
		if want == inBase[line] {
			want = inTheirs[line]
		}
		return !isBlank(line) && max(inBase[line], inOurs[line], inTheirs[line]) == 1 && inMerged[line] != want
	})
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
