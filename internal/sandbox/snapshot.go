package sandbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// A snapshot is every object that the Server points to, directly or not, as
// JSON. It is taken by reflection, so a new field or kind of object is saved
// unless it is listed in unsaved. The Server is the first object, a pointer to
// a struct is that struct's position in the list, and a map is a list of pairs.
//
// Field names are therefore part of the state file's format. Adding a field is
// compatible. Renaming or removing one needs a new stateVersion.

// unsaved lists the fields that come from the options, or that belong to one process.
var unsaved = map[string]bool{
	"Server.QuietURL": true, "Server.network": true, "Server.servers": true, "Server.lifetime": true, "Server.stop": true,
	"Server.mu": true, "Server.random": true, "Server.stateFile": true, "Server.history": true, "Server.wikiFaults": true,
	"Server.firstPingDelay": true, "Server.pingInterval": true, "Server.replayWindow": true,
	"Server.quirks": true, "Server.catalog": true, "Server.script": true,

	"stream.listeners": true,
	"turn.server":      true, "turn.cancel": true, "turn.script": true, "turn.quotes": true, "turn.calls": true, "turn.armed": true,
}

// savedFields returns a struct's fields by name. The struct must be addressable.
func savedFields(object reflect.Value) map[string]reflect.Value {
	saved := make(map[string]reflect.Value, object.NumField())
	for field, value := range object.Fields() {
		if !unsaved[object.Type().Name()+"."+field.Name] {
			// Reflection alone can neither read nor set an unexported field.
			saved[field.Name] = reflect.NewAt(field.Type, unsafe.Pointer(value.UnsafeAddr())).Elem()
		}
	}
	return saved
}

// isPlainJSON reports whether encoding/json keeps a value of this type whole.
func isPlainJSON(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return t == reflect.TypeFor[time.Time]()
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return isPlainJSON(t.Elem())
	default:
		return t.Kind() != reflect.Map
	}
}

type snapshotWriter struct {
	positions map[any]int
	queue     []reflect.Value
}

// takeSnapshot needs the server's lock.
func takeSnapshot(s *Server) ([]byte, error) {
	w := snapshotWriter{positions: map[any]int{}}
	w.encode(reflect.ValueOf(s))
	var objects []any
	for len(objects) < len(w.queue) {
		objects = append(objects, w.encode(w.queue[len(objects)]))
	}
	return json.Marshal(objects)
}

// encode returns what encoding/json should write for a value.
func (w *snapshotWriter) encode(value reflect.Value) any {
	switch t := value.Type(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return value.Bytes() // As JSON, it would lose its spelling.
	case isPlainJSON(t):
		return value.Interface()
	case t.Kind() == reflect.Struct:
		if !value.CanAddr() {
			copied := reflect.New(t).Elem()
			copied.Set(value)
			value = copied
		}
		encoded := map[string]any{}
		for name, field := range savedFields(value) {
			if !field.IsZero() {
				encoded[name] = w.encode(field)
			}
		}
		return encoded
	case value.IsNil():
		return nil
	case t.Kind() == reflect.Pointer:
		position, seen := w.positions[value.Interface()]
		if !seen {
			position = len(w.queue)
			w.positions[value.Interface()], w.queue = position, append(w.queue, value.Elem())
		}
		return position
	}
	items := make([]any, 0, value.Len())
	for key, item := range value.Seq2() {
		if value.Kind() == reflect.Map {
			items = append(items, [2]any{w.encode(key), w.encode(item)})
		} else {
			items = append(items, w.encode(item))
		}
	}
	return items
}

type snapshotReader struct {
	objects  []json.RawMessage
	pointers map[int]reflect.Value
}

// restoreSnapshot fills a server that has no objects yet.
func restoreSnapshot(s *Server, snapshot []byte) error {
	r := snapshotReader{pointers: map[int]reflect.Value{0: reflect.ValueOf(s)}}
	if err := json.Unmarshal(snapshot, &r.objects); err != nil || len(r.objects) == 0 {
		return errors.New("it has no list of objects")
	}
	return r.decode(r.objects[0], reflect.ValueOf(s).Elem())
}

func (r *snapshotReader) decode(text json.RawMessage, into reflect.Value) error {
	switch t := into.Type(); {
	case string(text) == "null":
		return nil
	case t == reflect.TypeFor[json.RawMessage]():
		return json.Unmarshal(text, (*[]byte)(into.Addr().Interface().(*json.RawMessage)))
	case isPlainJSON(t):
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		return decoder.Decode(into.Addr().Interface())
	case t.Kind() == reflect.Struct:
		return r.decodeStruct(text, into)
	case t.Kind() == reflect.Pointer:
		return r.decodePointer(text, into)
	case t.Kind() == reflect.Map:
		return r.decodeMap(text, into)
	default:
		return r.decodeSlice(text, into)
	}
}

func (r *snapshotReader) decodeStruct(text json.RawMessage, into reflect.Value) error {
	var encoded map[string]json.RawMessage
	if err := json.Unmarshal(text, &encoded); err != nil {
		return err
	}
	fields := savedFields(into)
	for name, text := range encoded {
		field, known := fields[name]
		if !known {
			return fmt.Errorf("it has the field %q of a %s, which this version of the sandbox does not know", name, into.Type().Name())
		}
		if err := r.decode(text, field); err != nil {
			return err
		}
	}
	return nil
}

func (r *snapshotReader) decodePointer(text json.RawMessage, into reflect.Value) error {
	var position int
	if err := json.Unmarshal(text, &position); err != nil {
		return err
	}
	pointer, seen := r.pointers[position]
	if position < 0 || position >= len(r.objects) || seen && pointer.Type() != into.Type() {
		return fmt.Errorf("it has no %s at position %d", into.Type().Elem().Name(), position)
	}
	if seen {
		into.Set(pointer)
		return nil
	}
	pointer = reflect.New(into.Type().Elem())
	r.pointers[position] = pointer
	into.Set(pointer)
	return r.decode(r.objects[position], pointer.Elem())
}

func (r *snapshotReader) decodeMap(text json.RawMessage, into reflect.Value) error {
	var pairs [][2]json.RawMessage
	if err := json.Unmarshal(text, &pairs); err != nil {
		return err
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), len(pairs)))
	for _, pair := range pairs {
		key, item := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		if err := cmp.Or(r.decode(pair[0], key), r.decode(pair[1], item)); err != nil {
			return err
		}
		into.SetMapIndex(key, item)
	}
	return nil
}

func (r *snapshotReader) decodeSlice(text json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := r.decode(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}
