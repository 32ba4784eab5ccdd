package values

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"terraform-provider-envai/internal/rules"
)

// An Alteration is one difference between a value that was sent and the value that the server stored.
type Alteration struct {
	Kind AlterationKind
	// Path is the place inside JSON, such as .stop[0]. It is "" for the whole value.
	Path string
}

// AlterationKind says how much an Alteration matters.
type AlterationKind int

// The kinds of alteration, from harmless to harmful.
const (
	// Reformatted is a trimmed file, a null that was not sent, or an object that PHP returns as a list.
	Reformatted AlterationKind = iota
	// Trimmed is a string inside JSON that lost its outer white space, or became null when empty.
	Trimmed
	// Rounded is a number inside JSON that became the nearest 64-bit float.
	Rounded
	// Added is a key with a value that was not sent.
	Added
	// Dropped is a key that was sent and is missing.
	Dropped
	// Replaced is any other difference.
	Replaced
)

// Alterations lists what the server did to a value. It is empty if the two are the Same.
func Alterations(sent, stored attr.Value) []Alteration {
	if Same(sent, stored) {
		return nil
	}
	if form, sentText, storedText, ok := alterable(sent, stored); ok {
		return form.alterations(sentText, storedText)
	}
	return []Alteration{{Kind: Replaced}}
}

// MayBeNormalizedTo reports whether stored differs from sent only in the ways
// that servers are known to normalize values.
func MayBeNormalizedTo(sent, stored attr.Value) bool {
	return !slices.ContainsFunc(Alterations(sent, stored), func(a Alteration) bool { return a.Kind >= Added })
}

// IsIntactIn reports whether stored has all of sent. The server may have normalized it and added to it.
func IsIntactIn(sent, stored attr.Value) bool {
	return !slices.ContainsFunc(Alterations(sent, stored), func(a Alteration) bool { return a.Kind > Added })
}

// Fingerprint is a short hash of the fact that the server stored one value
// when it was sent another. It is "" for values that servers do not alter.
// Fingerprints are kept in state, so a change to a canonical form breaks them.
func Fingerprint(sent, stored attr.Value) string {
	_, sentText, storedText, ok := alterable(sent, stored)
	if !ok {
		return ""
	}
	form := sent.(stringWithForm).form()
	sentSum, storedSum := sha256.Sum256([]byte(form.canonical(sentText))), sha256.Sum256([]byte(form.canonical(storedText)))
	sum := sha256.Sum256(append(sentSum[:], storedSum[:]...))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

func alterable(sent, stored attr.Value) (form alterableForm, sentText, storedText string, ok bool) {
	sentString, sentHasForm := sent.(stringWithForm)
	storedString, storedHasForm := stored.(stringWithForm)
	if !sentHasForm || !storedHasForm || !IsKnown(sent) || !IsKnown(stored) {
		return nil, "", "", false
	}
	form, ok = sentString.form().(alterableForm)
	return form, sentString.ValueString(), storedString.ValueString(), ok
}

func (freeJSON) alterations(sent, stored string) []Alteration {
	sentValue, sentErr := decodeCanonical(sent)
	storedValue, storedErr := decodeCanonical(stored)
	if sentErr != nil || storedErr != nil {
		return []Alteration{{Kind: Replaced}}
	}
	var diff jsonDiff
	diff.compare("", sentValue, storedValue)
	return diff
}

// jsonDiff lists the differences between two JSON values. It recognizes what a Laravel (PHP) server
// does: it trims strings, turns "" into null, and returns some objects as lists.
type jsonDiff []Alteration

func (d *jsonDiff) add(kind AlterationKind, path string) { *d = append(*d, Alteration{kind, path}) }

func (d *jsonDiff) compare(path string, sent, stored any) {
	switch sent := sent.(type) {
	case map[string]any:
		d.compareObjects(path, sent, stored)
	case []any:
		list, ok := stored.([]any)
		if !ok || len(list) != len(sent) {
			d.add(Replaced, path)
			return
		}
		for i := range sent {
			d.compare(fmt.Sprintf("%s[%d]", path, i), sent[i], list[i])
		}
	default:
		if sent != stored {
			d.add(scalarAlteration(sent, stored), path)
		}
	}
}

func (d *jsonDiff) compareObjects(path string, sent map[string]any, stored any) {
	object, ok := rules.AsObject(stored)
	list, isList := stored.([]any)
	if !ok || isList && len(list) > len(sent) {
		d.add(Replaced, path)
		return
	}
	if isList {
		d.add(Reformatted, path)
	}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		if member, ok := object[key]; ok {
			d.compare(keyPath(path, key), sent[key], member)
		} else {
			d.add(Dropped, keyPath(path, key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if _, wasSent := sent[key]; !wasSent && object[key] == nil {
			d.add(Reformatted, keyPath(path, key))
		} else if !wasSent {
			d.add(Added, keyPath(path, key))
		}
	}
}

var plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$-]*$`)

func keyPath(path, key string) string {
	if plainKey.MatchString(key) {
		return path + "." + key
	}
	return fmt.Sprintf("%s[%.80q]", path, key)
}

func scalarAlteration(sent, stored any) AlterationKind {
	switch sent := sent.(type) {
	case string:
		if text, ok := stored.(string); (ok || stored == nil) && isTrimmedFrom(sent, text) {
			return Trimmed
		}
	case json.Number:
		if number, ok := stored.(json.Number); ok && isRoundedFrom(sent, number) {
			return Rounded
		}
	}
	return Replaced
}

// isRoundedFrom reports whether stored is the shortest spelling of the float
// that is nearest to sent. That is how PHP returns a number with too many digits.
func isRoundedFrom(sent, stored json.Number) bool {
	nearest, _ := sent.Float64() // DecodeJSON has checked the range
	return rules.CanonicalNumber(json.Number(strconv.FormatFloat(nearest, 'e', -1, 64))) == stored
}
