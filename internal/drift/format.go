package drift

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/plaintext"
)

// Formats maps the name of each output format to the function that writes it.
var Formats = map[string]func([]Difference) string{"text": Text, "json": JSON, "markdown": Markdown}

const noDrift = "No drift.\n"

// Text writes a line for each difference, followed by its diffs.
func Text(differences []Difference) string {
	if len(differences) == 0 {
		return noDrift
	}
	var out strings.Builder
	for _, difference := range differences {
		fmt.Fprintf(&out, "%s: %s\n", difference.Category.words(), difference.describe(func(name string) string { return name }))
		for _, attribute := range difference.Attributes {
			if attribute.Diff != "" {
				fmt.Fprintf(&out, "  %s:\n", attribute.Name)
				for line := range strings.Lines(attribute.Diff) {
					out.WriteString("    " + line)
				}
			}
		}
	}
	return plaintext.Clean(out.String())
}

// JSON writes one object, whose differences are never null.
func JSON(differences []Difference) string {
	report := struct {
		Differences []Difference `json:"differences"`
	}{append([]Difference{}, differences...)}
	encoded, _ := json.MarshalIndent(report, "", "  ") // it holds only strings and booleans
	return string(encoded) + "\n"
}

// Markdown writes the summary of a pull request, with a section for each
// category. All names and values are inside code, so none can add markup.
func Markdown(differences []Difference) string {
	if len(differences) == 0 {
		return noDrift
	}
	var sections []string
	for _, category := range []Category{ChangedOutside, DeletedOutside, Unmanaged, NotApplied, OutputDiffers} {
		var section strings.Builder
		for _, difference := range differences {
			if difference.Category != category {
				continue
			}
			fmt.Fprintf(&section, "- %s\n", difference.describe(codeSpan))
			for _, attribute := range difference.Attributes {
				if attribute.Diff != "" {
					fence := backticksAround(attribute.Diff, 3)
					block := fmt.Sprintf("%s:\n%sdiff\n%s%s\n", codeSpan(attribute.Name), fence, attribute.Diff, fence)
					section.WriteString("\n")
					for line := range strings.Lines(block) {
						section.WriteString("  " + line)
					}
				}
			}
		}
		if section.Len() > 0 {
			title := category.words()
			sections = append(sections, "## "+strings.ToUpper(title[:1])+title[1:]+"\n\n"+section.String())
		}
	}
	return plaintext.Clean(strings.Join(sections, "\n"))
}

func (c Category) words() string { return strings.ReplaceAll(string(c), "_", " ") }

// describe names the object and what differs in it. It passes each name through quote.
func (d Difference) describe(quote func(string) string) string {
	if d.Object != nil {
		return quote(d.Object.String())
	}
	var details []string
	if d.Action != "" {
		details = append(details, d.Action)
	}
	for _, attribute := range d.Attributes {
		details = append(details, quote(attribute.Name))
	}
	if len(details) == 0 {
		return quote(d.Address)
	}
	return quote(d.Address) + ": " + strings.Join(details, ", ")
}

func codeSpan(text string) string {
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

var backticks = regexp.MustCompile("`+")

// backticksAround returns a run of backticks that is longer than any in text.
func backticksAround(text string, atLeast int) string {
	for _, run := range backticks.FindAllString(plaintext.Clean(text), -1) {
		atLeast = max(atLeast, len(run)+1)
	}
	return strings.Repeat("`", atLeast)
}
