package suite

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/plaintext"
)

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#$]")
	backticks      = regexp.MustCompile("`+")
)

// markdown suits a comment on a pull request. Whatever a model wrote is inside a code block, where
// it cannot become a link, an image, HTML or a mention.
func (r *Report) markdown() []byte {
	var out bytes.Buffer
	verdict := "failed"
	if r.Passed() {
		verdict = "passed"
	}
	fmt.Fprintf(&out, "## %s: %s\n\n%s.\n", inlineText(cmp.Or(r.Description, r.Suite)), verdict, r.Summary())
	if r.Stopped != "" {
		out.WriteString(codeBlock(plaintext.Clean(r.stopNote())))
	}

	if len(r.Cases) > 0 {
		out.WriteString("\n| Case | Result | Passes | Time | Cost |\n|---|---|--:|--:|--:|\n")
	}
	for _, c := range r.Cases {
		result, passes := c.Outcome.String(), fmt.Sprintf("%d/%d", c.Passes, c.Repeat)
		if len(c.Runs) == 0 {
			result = "not run"
		}
		if c.Outcome != assertion.Pass {
			result = "**" + result + "**"
		}
		if c.MinPasses < c.Repeat {
			passes += fmt.Sprintf(" (needs %d)", c.MinPasses)
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s |\n", inlineText(c.Name), result, passes, c.Duration, formatCost(c.CostUSD))
	}

	for _, c := range r.Cases {
		if _, ran := c.decisiveRun(); ran {
			fmt.Fprintf(&out, "\n### %s\n\n%s\n%s", inlineText(c.Name), inlineText(c.Position.String()), codeBlock(c.transcript()))
		}
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func inlineText(text string) string { return markdownSyntax.ReplaceAllString(excerpt(text), `\$0`) }

// codeBlock uses a fence that is longer than any row of backticks in the text.
func codeBlock(text string) string {
	length := 3
	for _, row := range backticks.FindAllString(text, -1) {
		length = max(length, len(row)+1)
	}
	fence := strings.Repeat("`", length)
	return "\n" + fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}
