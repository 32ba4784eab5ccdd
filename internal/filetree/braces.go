package filetree

import (
	"regexp"
	"slices"
)

// maxAlternatives limits what the braces of one pattern stand for, because each pair multiplies it.
const maxAlternatives = 1000

// braceSyntax also matches escapes and character classes, in which a brace or a comma is plain text.
var braceSyntax = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]\\])*\]|[{,}]`)

// expandBraces turns "{a,b}/*" into "a/*" and "b/*". The rules for ignored names and for plain
// directory names then apply to each alternative. It gives up on a pattern past maxAlternatives.
func expandBraces(patterns ...string) (all []string) {
	for _, pattern := range patterns {
		expanded := []string{pattern}
		for i := 0; i < len(expanded) && len(expanded) <= maxAlternatives; {
			if alternatives := expandFirstBraces(expanded[i]); alternatives != nil {
				expanded = slices.Replace(expanded, i, i+1, alternatives...)
			} else {
				i++
			}
		}
		if len(expanded) <= maxAlternatives {
			expanded = slices.DeleteFunc(expanded, func(glob string) bool { return glob == "" })
		}
		all = append(all, expanded...)
	}
	return all
}

// expandFirstBraces returns nil if the pattern has no braces.
func expandFirstBraces(pattern string) (alternatives []string) {
	var depth int
	var bounds []int // where the first brace, its commas and its closing brace are
	for _, match := range braceSyntax.FindAllStringIndex(pattern, -1) {
		at := match[0]
		if pattern[at] == '{' {
			depth++
		}
		if depth == 1 && pattern[at] != '\\' && pattern[at] != '[' {
			bounds = append(bounds, at)
		}
		if pattern[at] != '}' {
			continue
		}
		if depth--; depth == 0 {
			for i, end := range bounds[1:] {
				alternatives = append(alternatives, pattern[:bounds[0]]+pattern[bounds[i]+1:end]+pattern[at+1:])
			}
			break
		}
	}
	return alternatives
}
