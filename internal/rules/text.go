package rules

import (
	"strings"
	"unicode"
)

// invisible is what Laravel trims besides white space.
var invisible = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x0000, Stride: 1},
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1},
		{Lo: 0x034F, Hi: 0x034F, Stride: 1},
		{Lo: 0x061C, Hi: 0x061C, Stride: 1},
		{Lo: 0x115F, Hi: 0x1160, Stride: 1},
		{Lo: 0x17B4, Hi: 0x17B5, Stride: 1},
		{Lo: 0x180E, Hi: 0x180E, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1},
		{Lo: 0x2060, Hi: 0x2065, Stride: 1},
		{Lo: 0x206A, Hi: 0x206F, Stride: 1},
		{Lo: 0x2800, Hi: 0x2800, Stride: 1},
		{Lo: 0x3164, Hi: 0x3164, Stride: 1},
		{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
		{Lo: 0xFFA0, Hi: 0xFFA0, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1D159, Hi: 0x1D159, Stride: 1},
		{Lo: 0x1D173, Hi: 0x1D17A, Stride: 1},
		{Lo: 0xE0020, Hi: 0xE0020, Stride: 1},
	},
}

const byteOrderMark = "\uFEFF"

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnifyLines ends every line with LF.
func UnifyLines(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return lineEndings.Replace(text)
}

// UnifyFile drops what depends on how a file was saved or checked out: its byte
// order mark and the style of its line endings.
func UnifyFile(text string) string { return UnifyLines(strings.TrimPrefix(text, byteOrderMark)) }

// CleanText is text as any Envai server may keep it: LF line endings, and
// nothing blank or invisible (a byte order mark included) at either end.
func CleanText(text string) string {
	return strings.TrimFunc(UnifyLines(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(invisible, r)
	})
}
