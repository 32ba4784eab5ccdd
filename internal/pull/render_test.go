package pull

import "testing"

func TestOuterWhiteSpaceStaysWithItsLine(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"A\nb\nC":                "\n  A\nb\nC  \n",
		"new\n  a\nb\nc  \nlast": "\nnew\n  a\nb\nc  \nlast\n",
		"b":                      "\nb\n",
	} {
		e := edit{old: "a\nb\nc", value: value}
		if got, err := e.updateText("\n  a\nb\nc  \n"); err != nil || got != want {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
