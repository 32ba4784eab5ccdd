package chatturn

import (
	"strings"
	"unicode/utf8"

	"terraform-provider-envai/internal/plaintext"
)

// maxLineBytes breaks a line that never ends, so that it still shows as it streams.
const maxLineBytes = 16 << 10

// answerPrinter turns pieces of text into whole lines. Each has a mark in front, so that the
// model's text cannot pass for a status line or for a command to a CI runner.
type answerPrinter struct {
	print    func(line string)
	streamed strings.Builder
	printed  int // bytes of streamed
}

func (p *answerPrinter) write(piece string) {
	if p.print == nil {
		return
	}
	for part := range strings.Lines(piece) {
		p.streamed.WriteString(part)
		for len(p.pending()) > maxLineBytes {
			end := maxLineBytes
			for !utf8.RuneStart(p.pending()[end]) {
				end--
			}
			p.emit(end)
		}
		if strings.HasSuffix(part, "\n") {
			p.flush()
		}
	}
}

// finish prints the part of the final text that was not streamed. If the streamed text was
// different, it calls onRewrite and prints all of the final text.
func (p *answerPrinter) finish(whole string, onRewrite func()) {
	rest, continues := strings.CutPrefix(whole, p.streamed.String())
	switch {
	case continues:
		p.write(rest)
	case strings.TrimSpace(whole) != strings.TrimSpace(p.streamed.String()):
		onRewrite()
		p.write(whole)
	}
	p.flush()
	p.streamed.Reset()
	p.printed = 0
}

func (p *answerPrinter) pending() string { return p.streamed.String()[p.printed:] }

func (p *answerPrinter) flush() {
	if p.pending() != "" {
		p.emit(len(p.pending()))
	}
}

func (p *answerPrinter) emit(length int) {
	line := p.pending()[:length]
	p.printed += length
	p.print("> " + plaintext.Clean(strings.TrimSuffix(line, "\n")))
}
