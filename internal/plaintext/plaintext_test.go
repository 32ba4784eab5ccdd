package plaintext

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"café 👩‍🔬\tשלום\u200f\n":       "café 👩‍🔬\tשלום\u200f\n",
		"one\r\ntwo\rthree":            "one\ntwothree",
		"\x1b[2Jgone":                  "�[2Jgone",
		"\x1b]52;c;aGk=\a":             "�]52;c;aGk=�",
		"\u009b31m \x9b31m":            "�31m �31m",
		"fail\b\b\b\bpass\x7f\x00":     "fail����pass��",
		"\u202egnp.exe \u2066x\u2069.": "�gnp.exe �x�.",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDiagnostic(t *testing.T) {
	const text, want = "[hid\rden]a[_light_red_]\n[reset] [redacted] items[0]\x1b", "(hidden)a(_light_red_)\n(reset) [redacted] items[0]�"
	if got := Diagnostic(text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ta\r\n b\n": "a b",
		"ééééé":       "ééééé",
		"éééééé":      "ééééé…",
		"\x1b[1m":     "�[1m",
		"[dim]":       "(dim)",
	} {
		if got := Line(text, 5); got != want {
			t.Errorf("Line(%q, 5) = %q, want %q", text, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	obeyed := regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
	f.Add("\x1b[31mred\u009b\r\n\xc2", uint8(3))
	f.Add("\xc2\r\x9b", uint8(1))
	f.Fuzz(func(t *testing.T, text string, cut uint8) {
		at := min(int(cut), len(text))
		line := Line(text, int(cut))
		for _, got := range []string{Clean(text), Clean(text[:at]) + Clean(text[at:]), line} {
			if !utf8.ValidString(got) || obeyed.MatchString(got) {
				t.Fatalf("%q became %q", text, got)
			}
		}
		if strings.Contains(line, "\n") || utf8.RuneCountInString(line) > int(cut)+1 {
			t.Fatalf("Line(%q, %d) = %q", text, cut, line)
		}
		if utf8.ValidString(text) && !obeyed.MatchString(text) && Clean(text) != text {
			t.Fatalf("harmless %q became %q", text, Clean(text))
		}
	})
}

func TestCommandsForCIRunnersStayText(t *testing.T) {
	for text, want := range map[string]string{
		"::error::x":                  ": :error::x",
		"a\u00a0::add-mask::x ::b::":  "a\u00a0: :add-mask::x : :b::",
		":\r:error::x":                ": :error::x",
		"a##[error] ###VSO[task.x]":   "a## [error] ### VSO[task.x]",
		"std::sort, ::1 and ## Title": "std::sort, ::1 and ## Title",
	} {
		if got := Clean(text); got != want || Clean(got) != got {
			t.Errorf("Clean(%q) is %q, want %q", text, got, want)
		}
	}
}
