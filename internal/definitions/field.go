package definitions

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

// field is a decoded value and where it came from. Its methods read it as one
// type or record a fault and give the zero value, so that reading goes on and
// finds the other faults too.
type field struct {
	value   any
	present bool

	key    string
	parent *field
	place  *place // nil in a manifest, where the path alone finds a value
	file   string
	faults *FaultsError
}

// place is the line of a value and of those inside it.
type place struct {
	line   int
	inside map[string]*place
}

func (r *reader) root(file string) field {
	return field{file: file, faults: &r.faults, present: true}
}

func (f field) child(key string, value any, present bool) field {
	child := field{value: value, present: present, key: key, parent: &f, file: f.file, faults: f.faults}
	if f.place != nil {
		child.place = f.place.inside[key]
	}
	return child
}

func (f field) get(key string) field {
	object, _ := f.value.(map[string]any)
	value, present := object[key]
	return f.child(key, value, present)
}

// set replaces the value in the object that holds it.
func (f field) set(value any) {
	f.parent.value.(map[string]any)[f.key] = value
}

func (f field) path() string {
	if f.parent == nil {
		return ""
	}
	return strings.TrimPrefix(f.parent.path()+"."+bare(f.key), ".")
}

func (f field) location() string {
	if f.parent == nil {
		return f.file
	}
	return fmt.Sprintf("%s (%s)", f.file, f.path())
}

// faultf records a fault whose cause reads on from the field's path.
func (f field) faultf(format string, args ...any) {
	fault := Fault{File: f.file, Cause: strings.TrimSpace(f.path() + " " + fmt.Sprintf(format, args...))}
	if f.place != nil {
		fault.Line = f.place.line
	}
	*f.faults = append(*f.faults, fault)
}

func (f field) mustBe(want string) {
	var got string
	switch value := f.value.(type) {
	case nil:
		if !f.present {
			f.faultf("is missing: it must be %s", want)
			return
		}
		got = "null"
	case string:
		got = "the text " + quote(value)
	case json.Number:
		got = "the number " + bare(value.String())
	case bool:
		got = strconv.FormatBool(value)
	case []any:
		got = "a list"
	default:
		got = "a mapping"
	}
	f.faultf("must be %s, not %s", want, got)
}

// record reports whether the value is an object, and refuses keys other than
// the known ones.
func (f field) record(known ...string) bool {
	if _, ok := f.value.(map[string]any); !ok {
		f.mustBe("a mapping")
		return false
	}
	for key, member := range f.members() {
		if !slices.Contains(known, key) {
			member.faultf("is not a known key (known: %s)", strings.Join(known, ", "))
		}
	}
	return true
}

// empty is true of an absent value, a null, and the [] that PHP writes for {}.
func (f field) empty() bool {
	list, isList := f.value.([]any)
	return f.value == nil || isList && len(list) == 0
}

func (f field) members() iter.Seq2[string, field] {
	object, _ := f.value.(map[string]any)
	return func(yield func(string, field) bool) {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if !yield(key, f.child(key, object[key], true)) {
				return
			}
		}
	}
}

func (f field) items() []field {
	list, ok := f.value.([]any)
	if !ok {
		f.mustBe("a list")
	}
	items := make([]field, len(list))
	for i, value := range list {
		items[i] = f.child(strconv.Itoa(i), value, true)
	}
	return items
}

// unlimited is the length limit of text that has none.
const unlimited = -1

func (f field) optionalText(maxLength int) string {
	text, ok := f.value.(string)
	if !ok && f.value != nil {
		f.mustBe("text")
	}
	if length := utf8.RuneCountInString(rules.CleanText(text)); maxLength != unlimited && length > maxLength {
		f.faultf("has %d characters, and the limit is %d", length, maxLength)
		return ""
	}
	return text
}

func (f field) text(maxLength int) string {
	text, ok := f.value.(string)
	switch {
	case !ok:
		f.mustBe("text")
	case rules.CleanText(text) == "":
		f.faultf("is blank")
	default:
		return f.optionalText(maxLength)
	}
	return ""
}

func (f field) number() (float64, bool) {
	number, _ := f.value.(json.Number)
	value, err := number.Float64()
	return value, err == nil
}

// flag reads a boolean that is hashed even when the file leaves it out.
func (f field) flag() bool {
	value, ok := f.value.(bool)
	if !ok && f.value != nil {
		f.mustBe("true or false")
	}
	f.set(value)
	return value
}

// json gives a free-form object as JSON.
func (f field) json() string {
	if f.empty() {
		return "{}"
	}
	if _, ok := f.value.(map[string]any); !ok {
		f.mustBe("a mapping")
		return ""
	}
	encoded, err := rules.EncodeJSON(f.value)
	if err != nil {
		f.faultf("cannot be written as JSON: %v", err)
	}
	return string(encoded)
}
