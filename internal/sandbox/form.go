package sandbox

import (
	"encoding/json"
	"fmt"
	"math"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxName        = 255
	maxDescription = 65535
	unlimited      = math.MaxInt
)

// form validates a JSON request body. Each reader leaves its destination alone
// when the field is absent, which is what makes every PUT partial.
type form struct {
	input    object
	prefix   string // of a nested form's field names, such as "members.0."
	known    map[string]bool
	problems map[string][]string
}

// form reads the body as it was sent.
func (c *call) form() (*form, error) {
	if mediaType, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type")); mediaType != "application/json" {
		return nil, badRequest("The Content-Type must be application/json.")
	}
	value, err := parseJSON(c.body)
	if err != nil {
		return nil, badRequest(fmt.Sprintf("The body is refused: %v.", err))
	}
	input, ok := value.(object)
	if !ok {
		return nil, badRequest("The body must be a JSON object.")
	}
	return &form{input: input, known: map[string]bool{}, problems: map[string][]string{}}, nil
}

// cleanForm reads the body and normalizes it as Laravel's middleware does, except for the verbatim fields.
func (s *Server) cleanForm(c *call, verbatim ...string) (*form, error) {
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	for i, p := range f.input {
		if !slices.Contains(verbatim, p.key) {
			f.input[i].value = s.quirks.cleanInput(p.value)
		}
	}
	if len(f.input) == 0 && c.Method == http.MethodPut {
		return nil, invalid("body", "At least one updatable field is required.")
	}
	return f, nil
}

// soleField reads a body that has one required string and nothing else.
func (s *Server) soleField(c *call, name string) (string, error) {
	f, err := s.cleanForm(c)
	if err != nil {
		return "", err
	}
	var text string
	f.require(name)
	f.text(name, unlimited, &text)
	return text, f.err()
}

func (f *form) refuse(name, problem string, args ...any) {
	name = f.prefix + name
	f.problems[name] = append(f.problems[name], "The "+name+" field "+fmt.Sprintf(problem, args...)+".")
}

// err returns a 422 reply that lists every invalid field and every unknown field, or nil.
func (f *form) err() error {
	f.refuseUnknown()
	if len(f.problems) == 0 {
		return nil
	}
	return invalidFields(f.problems)
}

func (f *form) refuseUnknown() {
	for _, p := range f.input {
		if !f.known[p.key] {
			f.refuse(p.key, "is prohibited")
		}
	}
}

func (f *form) value(name string) (any, bool) {
	f.known[name] = true
	return f.input.get(name)
}

func (f *form) require(names ...string) {
	for _, name := range names {
		if _, sent := f.input.get(name); !sent {
			f.refuse(name, "is required")
		}
	}
}

// typed returns a field's value, if it was sent and has the type T.
func typed[T any](f *form, name, description string) (T, bool) {
	value, sent := f.value(name)
	result, ok := value.(T)
	if sent && !ok {
		f.refuse(name, "must be %s", description)
	}
	return result, ok
}

// text reads a string that is not empty. It reports whether it stored a value.
func (f *form) text(name string, limit int, into *string) bool {
	text, ok := typed[string](f, name, "a string")
	if ok && text == "" {
		f.refuse(name, "must not be empty")
		return false
	}
	if ok = ok && f.fits(name, text, limit); ok {
		*into = text
	}
	return ok
}

func (f *form) nullableText(name string, limit int, into **string) bool {
	if value, sent := f.value(name); sent && value == nil {
		*into = nil
		return true
	}
	text, ok := typed[string](f, name, "a string or null")
	if ok = ok && f.fits(name, text, limit); ok {
		*into = &text
	}
	return ok
}

func (f *form) fits(name, text string, limit int) bool {
	fits := utf8.RuneCountInString(text) <= limit
	if !fits {
		f.refuse(name, "must not be longer than %d characters", limit)
	}
	return fits
}

func (f *form) oneOf(name string, into *string, allowed ...string) {
	if text, ok := typed[string](f, name, "a string"); slices.Contains(allowed, text) {
		*into = text
	} else if ok {
		f.refuse(name, "must be one of %s", strings.Join(allowed, ", "))
	}
}

func (f *form) boolean(name string, into *bool) {
	if value, ok := typed[bool](f, name, "true or false"); ok {
		*into = value
	}
}

func (f *form) integer(name string, least, most int, into *int) {
	number, ok := typed[json.Number](f, name, "an integer")
	if !ok {
		return
	}
	if n, err := strconv.Atoi(string(number)); err == nil && least <= n && n <= most {
		*into = n
	} else {
		f.refuse(name, "must be an integer from %d to %d", least, most)
	}
}

// objects passes each item of a list of objects to read, and reports whether a list was sent.
func (f *form) objects(name string, read func(item *form)) bool {
	items, ok := typed[[]any](f, name, "a list")
	for i, item := range items {
		itemName := name + "." + strconv.Itoa(i)
		if input, ok := item.(object); ok {
			read(&form{input: input, prefix: f.prefix + itemName + ".", known: map[string]bool{}, problems: f.problems})
		} else {
			f.refuse(itemName, "must be an object")
		}
	}
	return ok
}
