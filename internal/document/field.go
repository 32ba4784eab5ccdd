// Package document reads the YAML and JSON files that users write. It knows the line of each
// value and collects faults, so that one message can list everything that is wrong with a file.
package document

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform-provider-envai/internal/rules"
)

// Field is a decoded value and where it came from. Its methods read it as one
// type or record a fault and give the zero value, so that reading goes on and
// finds the other faults too.
type Field struct {
	// Value is decoded JSON, with numbers as [json.Number].
	Value any
	// Present is false for a key that the file leaves out.
	Present bool
	// Parent is nil at the top of a file.
	Parent *Field

	key    string
	place  *place // nil if line numbers are not known
	file   string
	faults *FaultsError
}

// place is the line of a value and of those inside it.
type place struct {
	line   int
	inside map[string]*place
}

// Root returns the top of a file, with no value yet. Its faults are added to this list.
func (faults *FaultsError) Root(file string) Field {
	return Field{file: file, faults: faults, Present: true}
}

// AtLine returns the same field on another line.
func (f Field) AtLine(line int) Field {
	f.place = &place{line: line}
	return f
}

// Position returns the file and the line. The line is 0 if it is not known.
func (f Field) Position() (file string, line int) {
	if f.place == nil {
		return f.file, 0
	}
	return f.file, f.place.line
}

func (f Field) child(key string, value any, present bool) Field {
	child := Field{Value: value, Present: present, key: key, Parent: &f, file: f.file, faults: f.faults}
	if f.place != nil {
		if child.place = f.place.inside[key]; child.place == nil {
			child = child.AtLine(f.place.line)
		}
	}
	return child
}

// Get returns the value under a key of a mapping.
func (f Field) Get(key string) Field {
	object, _ := f.Value.(map[string]any)
	value, present := object[key]
	return f.child(key, value, present)
}

// Set replaces the value in the object that holds it.
func (f Field) Set(value any) {
	f.Parent.Value.(map[string]any)[f.key] = value
}

func (f Field) path() string {
	if f.Parent == nil {
		return ""
	}
	return strings.TrimPrefix(f.Parent.path()+"."+Bare(f.key), ".")
}

// Location returns the file and the path inside it.
func (f Field) Location() string {
	if f.Parent == nil {
		return f.file
	}
	return fmt.Sprintf("%s (%s)", f.file, f.path())
}

// Faultf records a fault. The message starts with the field's path, and format continues that sentence.
func (f Field) Faultf(format string, args ...any) {
	file, line := f.Position()
	*f.faults = append(*f.faults, Fault{file, line, strings.TrimSpace(f.path() + " " + fmt.Sprintf(format, args...))})
}

// MustBe records a fault that says what the value must be, and what it is.
func (f Field) MustBe(want string) {
	var got string
	switch value := f.Value.(type) {
	case nil:
		if !f.Present {
			f.Faultf("is missing: it must be %s", want)
			return
		}
		got = "null"
	case string:
		got = "the text " + Quote(value)
	case json.Number:
		got = "the number " + Bare(value.String())
	case bool:
		got = strconv.FormatBool(value)
	case []any:
		got = "a list"
	default:
		got = "a mapping"
	}
	f.Faultf("must be %s, not %s", want, got)
}

// Record reports whether the value is an object, and refuses keys other than
// the known ones.
func (f Field) Record(known ...string) bool {
	if _, ok := f.Value.(map[string]any); !ok {
		f.MustBe("a mapping")
		return false
	}
	for key, member := range f.Members() {
		if !slices.Contains(known, key) {
			member.Faultf("is not a known key (known: %s)", strings.Join(known, ", "))
		}
	}
	return true
}

// IsEmpty is true of an absent value, a null, and the [] that PHP writes for {}.
func (f Field) IsEmpty() bool {
	list, isList := f.Value.([]any)
	return f.Value == nil || isList && len(list) == 0
}

// Members yields the entries of a mapping, sorted by key.
func (f Field) Members() iter.Seq2[string, Field] {
	object, _ := f.Value.(map[string]any)
	return func(yield func(string, Field) bool) {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if !yield(key, f.child(key, object[key], true)) {
				return
			}
		}
	}
}

// Items reads a list.
func (f Field) Items() []Field {
	list, ok := f.Value.([]any)
	if !ok {
		f.MustBe("a list")
	}
	items := make([]Field, len(list))
	for i, value := range list {
		items[i] = f.child(strconv.Itoa(i), value, true)
	}
	return items
}

// Unlimited is the length limit of text that has none.
const Unlimited = -1

// OptionalText reads text that may be blank or left out.
func (f Field) OptionalText(maxLength int) string {
	text, ok := f.Value.(string)
	if !ok && f.Value != nil {
		f.MustBe("text")
	}
	if length := utf8.RuneCountInString(rules.CleanText(text)); maxLength != Unlimited && length > maxLength {
		f.Faultf("has %d characters, and the limit is %d", length, maxLength)
		return ""
	}
	return text
}

// Text reads text that is not blank.
func (f Field) Text(maxLength int) string {
	text, ok := f.Value.(string)
	switch {
	case !ok:
		f.MustBe("text")
	case rules.CleanText(text) == "":
		f.Faultf("is blank")
	default:
		return f.OptionalText(maxLength)
	}
	return ""
}

// Number returns the value if it is a number. It records no fault.
func (f Field) Number() (float64, bool) {
	number, _ := f.Value.(json.Number)
	value, err := number.Float64()
	return value, err == nil
}

// Flag reads a boolean. If the file leaves it out, the mapping gets it as false.
func (f Field) Flag() bool {
	value, ok := f.Value.(bool)
	if !ok && f.Value != nil {
		f.MustBe("true or false")
	}
	f.Set(value)
	return value
}

// JSON gives a free-form object as JSON.
func (f Field) JSON() string {
	if f.IsEmpty() {
		return "{}"
	}
	if _, ok := f.Value.(map[string]any); !ok {
		f.MustBe("a mapping")
		return ""
	}
	encoded, err := rules.EncodeJSON(f.Value)
	if err != nil {
		f.Faultf("cannot be written as JSON: %v", err)
	}
	return string(encoded)
}
