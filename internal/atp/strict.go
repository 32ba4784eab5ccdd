package atp

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// decodeStrictly fills a payload struct, and refuses what json.Unmarshal would leave at zero.
// A field is required unless it is tagged omitempty, and a required one may be null only if it
// is a pointer or free-form JSON. Numbers are never negative. The tag `is:"object"` narrows
// free-form JSON, and `id:"tc_"` demands an id with that prefix. `is:"arguments"` is an object
// too, but absent or null means {}: the gateway leaves out the arguments of a call that has none.
func decodeStrictly(raw json.RawMessage, payload any) error {
	if unknown, ok := payload.(*Unknown); ok {
		unknown.Data = raw
		return requireObject(raw)
	}
	return decodeValue(raw, reflect.ValueOf(payload).Elem())
}

func requireObject(raw json.RawMessage) error {
	if len(raw) == 0 || raw[0] != '{' {
		return errors.New("not an object")
	}
	return nil
}

var (
	rawType = reflect.TypeFor[json.RawMessage]()
	ownPath = reflect.TypeFor[Event]().PkgPath()
)

func isPayload(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.PkgPath() == ownPath }

func decodeValue(raw json.RawMessage, v reflect.Value) error {
	switch t := v.Type(); {
	case t == rawType:
		v.SetBytes(raw)
	case string(raw) == "null":
		if t.Kind() != reflect.Pointer {
			return errors.New("null")
		}
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return decodeValue(raw, v.Elem())
	case isPayload(t):
		var members map[string]json.RawMessage
		if json.Unmarshal(raw, &members) != nil {
			return errors.New("not an object")
		}
		return decodeFields(members, v)
	case json.Unmarshal(raw, v.Addr().Interface()) != nil:
		return fmt.Errorf("not a valid %s", t)
	case v.CanInt() && v.Int() < 0, v.CanFloat() && v.Float() < 0:
		return errors.New("negative")
	}
	return nil
}

func decodeFields(members map[string]json.RawMessage, v reflect.Value) error {
	for field, value := range v.Fields() {
		if field.Anonymous {
			if err := decodeFields(members, value); err != nil {
				return err
			}
			continue
		}
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		raw, present := members[name]
		switch empty := !present || string(raw) == "null"; {
		case empty && optional:
			continue
		case empty && field.Tag.Get("is") == "arguments":
			raw = json.RawMessage("{}")
		case !present:
			return fmt.Errorf("%s is missing", name)
		}
		if err := decodeField(raw, field.Tag, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func decodeField(raw json.RawMessage, tag reflect.StructTag, v reflect.Value) error {
	if err := decodeValue(raw, v); err != nil {
		return err
	}
	if tag.Get("is") != "" {
		return requireObject(raw)
	}
	if prefix := tag.Get("id"); prefix != "" && !isID(prefix, v.String()) {
		return errors.New("not a valid id")
	}
	return nil
}
